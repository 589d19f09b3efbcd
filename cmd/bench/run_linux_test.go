package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// startRun starts a small run in dir. Its rival notes the number of a process
// in a pipeline and in a group of its own, and hangs until dir holds the file "go".
func startRun(t *testing.T, dir string, args ...string) *exec.Cmd {
	t.Helper()
	const rival = `rival=test -e go || timeout 100 sh -c 'sleep 0.3; echo $$ >pid.new; mv pid.new pid; exec sleep 100' | cat; cat {input}`
	cmd := exec.CommandContext(t.Context(), "bench", append([]string{
		"run", "groupmax", "--input", "in.csv", "--key", "k", "--value", "v", "--data-dir", "data",
		"--strategy", "read=bufio/fanout=serial/parse=csv/table=locked", "--budget", "1ms", "--cmd", rival,
	}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	log, err := os.Create(filepath.Join(dir, "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func TestAStoppedRunLeavesNoProcessAndResumes(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			read := func(name string) string {
				text, _ := os.ReadFile(filepath.Join(dir, name))
				return strings.TrimSpace(string(text))
			}
			write := func(name, text string) {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			write("in.csv", "k,v\na,1\n")
			first := startRun(t, dir, "--out", "r")
			await(t, "the rival", func() bool { return read("pid") != "" })
			if !strings.Contains(read("r/bench.txt"), "read=bufio") {
				t.Errorf("the first sample is not saved:\n%s", read("r/bench.txt"))
			}

			second := startRun(t, dir, "--out", "r", "--resume")
			await(t, "the second run to wait its turn", func() bool { return strings.Contains(read("log"), "waiting for another run") })
			write("go", "")
			if err := first.Process.Signal(signal); err != nil {
				t.Fatal(err)
			}
			if err := first.Wait(); err == nil {
				t.Error("a stopped run reported success")
			}
			pid, _ := strconv.Atoi(read("pid"))
			await(t, "the rival to die", func() bool {
				status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
				return !strings.Contains(string(status), "VmRSS") // A zombie has no memory.
			})

			if err := second.Wait(); err != nil {
				t.Fatal(err, read("log"))
			}
			run, err := record.Read(filepath.Join(dir, "r"))
			if err != nil || !run.Complete || run.Tasks[0].Cases[0].Result("rival").Outcome != record.OK {
				t.Errorf("the resumed run (%v):\n%s", err, read("r/run.json"))
			}
		})
	}
}
