//go:build linux

package spawn

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/internal/procmem"
	"github.com/bulkbench/bulkbench/harness/record"
)

func shell(t *testing.T, script string) Command {
	dir := t.TempDir()
	return Command{Args: []string{"sh", "-c", script}, Dir: dir, Stdout: filepath.Join(dir, "out"), Timeout: time.Minute}
}

func run(t *testing.T, c Command) (Exit, string) {
	t.Helper()
	exit, err := Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	out, err := os.ReadFile(c.Stdout)
	if err != nil {
		t.Fatal(err)
	}
	return exit, strings.TrimSpace(string(out))
}

// wantGone waits for a process to end. A zombie has no memory.
func wantGone(t *testing.T, pidText string) {
	t.Helper()
	pid, err := strconv.Atoi(pidText)
	if err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(10 * time.Second); procmem.Of(pid).Resident > 0; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("process %d lives on", pid)
		}
	}
}

func TestStreamsEnvironmentAndStatus(t *testing.T) {
	t.Parallel()
	c := shell(t, `test -p /dev/stdin && cat && echo "$WORD"; exit 3`)
	c.Env, c.Stdin, c.Pipe = []string{"WORD=world"}, filepath.Join(c.Dir, "in"), true
	if err := os.WriteFile(c.Stdin, []byte("hello "), 0o666); err != nil {
		t.Fatal(err)
	}
	if exit, out := run(t, c); out != "hello world" || exit.Failure != "exit status 3" || exit.Status != 3 || exit.Sample.Wall <= 0 {
		t.Errorf("printed %q and ended with %+v", out, exit)
	}
}

func TestAMissingProgramIsAFailureNotAnError(t *testing.T) {
	t.Parallel()
	c := shell(t, "")
	c.Args = []string{"no-such-program"}
	if exit, _ := run(t, c); !strings.Contains(exit.Failure, "not found") {
		t.Errorf("ended with %+v", exit)
	}
}

func TestNoProcessOutlivesTheCommand(t *testing.T) {
	t.Parallel()
	_, pid := run(t, shell(t, "sleep 100 & echo $!"))
	wantGone(t, pid)
}

func TestTimeoutKillsWhatWillNotStop(t *testing.T) {
	t.Parallel()
	c := shell(t, "trap '' TERM; sleep 100 & echo $!; wait")
	c.Timeout = time.Second
	exit, pid := run(t, c)
	if exit.Stopped != record.TimedOut {
		t.Errorf("ended with %+v", exit)
	}
	wantGone(t, pid)
}

func TestAnInterruptLetsTheCommandCleanUp(t *testing.T) {
	t.Parallel()
	c := shell(t, "trap 'rm begun; exit' TERM; : >begun; sleep 100 & wait")
	begun := filepath.Join(c.Dir, "begun")
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(begun); err != nil && ctx.Err() == nil; _, err = os.Stat(begun) {
			time.Sleep(time.Millisecond)
		}
		cancel()
	}()
	if _, err := Run(ctx, c); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(begun); err == nil {
		t.Error("the command had no chance to clean up")
	}
}

func TestTheCapCoversAWholePipeline(t *testing.T) {
	t.Parallel()
	// Each tail holds 20 MB, and only the two together pass the cap.
	const hog = "(head -c 20000000 /dev/zero; sleep 100) | tail"
	c := shell(t, hog+" & "+hog)
	c.MaxResident = 39e6
	if exit, _ := run(t, c); exit.Stopped != record.OverMemory || exit.Sample.PeakAnon < 22e6 {
		t.Errorf("ended with %+v", exit)
	}
}

func TestThePeakIsNotInheritedFromTheParent(t *testing.T) {
	ballast := []byte(strings.Repeat("x", 50e6))
	exit, _ := run(t, shell(t, "sleep 0.2"))
	runtime.KeepAlive(ballast)
	if peak := exit.Sample.PeakRSS; peak <= 0 || peak > 40e6 {
		t.Errorf("a shell's peak is %d bytes", peak)
	}
}

func TestTemporaryDiskIsSeenWhileItExists(t *testing.T) {
	t.Parallel()
	c := shell(t, "head -c 5000 /dev/zero >spill; sleep 1.5; rm spill")
	c.TempDir = c.Dir
	if exit, _ := run(t, c); exit.Sample.TempDisk != 5000 {
		t.Errorf("saw %d bytes", exit.Sample.TempDisk)
	}
}

func TestTimeoutReachesAGroupOfTheCommandsOwn(t *testing.T) {
	t.Parallel()
	c := shell(t, "timeout 30 sh -c 'echo $$; exec sleep 30'; true")
	c.Timeout = time.Second
	_, pid := run(t, c)
	wantGone(t, pid)
}

func TestAGroupOfTheCommandsOwnEndsWithIt(t *testing.T) {
	t.Parallel()
	_, pid := run(t, shell(t, "timeout 100 sleep 100 & echo $!; sleep 1"))
	wantGone(t, pid)
}
