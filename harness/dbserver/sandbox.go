package dbserver

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
)

// No handler runs on kill -9, but the kernel does close our pipes. So the
// cleaning up is left to small shells that wait for the end of a pipe.
const (
	// cleanupScript removes the folder once every holder of its standard input is gone.
	cleanupScript = `read -r _; rm -rf -- "$1"`
	// watchScript becomes the program, and leaves a watcher that signals their process group when standard input ends.
	watchScript = `signal=$1; shift; exec 4<&0; ( (read -r _ <&4; kill -s "$signal" 0) & ); exec "$@" </dev/null 4<&-`
)

// sandbox is a private folder that outlives neither this process nor the programs run in it.
type sandbox struct {
	dir        string
	attributes *syscall.SysProcAttr
	// cleanerPipe keeps the cleaner waiting. Every program inherits it.
	cleanerPipe *os.File
	remove      func()
}

// newSandbox makes the folder. If notAsRoot is set, root runs its programs as another user.
func newSandbox(notAsRoot bool) (*sandbox, error) {
	dir, err := os.MkdirTemp(tempDir(), "bulkbench-db-")
	if err != nil {
		return nil, err
	}
	cleaner := exec.Command("/bin/sh", "-c", cleanupScript, "cleaner", dir)
	cleaner.SysProcAttr = ownGroup()
	cleanerPipe, err := startWithPipe(cleaner)
	if err != nil {
		_ = os.Remove(dir)
		return nil, err
	}
	box := &sandbox{dir: dir, attributes: ownGroup(), cleanerPipe: cleanerPipe, remove: sync.OnceFunc(func() {
		_ = cleanerPipe.Close()
		_ = cleaner.Wait()
	})}
	if notAsRoot && os.Geteuid() == 0 {
		if err := box.handOver(); err != nil {
			box.remove()
			return nil, err
		}
	}
	return box, nil
}

// tempDir returns the temporary folder, unless a socket's path in it would be
// too long or the user that root hands a server to could not reach it.
func tempDir() string {
	const longest = 60
	dir, err := filepath.Abs(os.TempDir())
	if err != nil || len(dir) > longest {
		return "/tmp"
	}
	for parent := dir; os.Geteuid() == 0 && parent != "/"; parent = filepath.Dir(parent) {
		if info, err := os.Stat(parent); err != nil || info.Mode()&0o001 == 0 {
			return "/tmp"
		}
	}
	return dir
}

// startWithPipe starts cmd and returns the writing end of its standard input.
func startWithPipe(cmd *exec.Cmd) (*os.File, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	cmd.Stdin = r
	if err := cmd.Start(); err != nil {
		_ = w.Close()
		return nil, err
	}
	return w, nil
}

// process is a program that is stopped when its pipe is closed.
type process struct {
	stopPipe *os.File
	exited   chan struct{}
	err      error
}

func (b *sandbox) start(command []string, stopSignal string) (*process, error) {
	log, err := os.Create(filepath.Join(b.dir, "log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command("/bin/sh", append([]string{"-c", watchScript, "watcher", stopSignal}, command...)...)
	cmd.Dir, cmd.SysProcAttr = b.dir, b.attributes
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "TMPDIR=" + b.dir}
	cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = log, log, []*os.File{b.cleanerPipe}
	stopPipe, err := startWithPipe(cmd)
	if err != nil {
		return nil, err
	}
	p := &process{stopPipe: stopPipe, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		_ = stopPipe.Close()
		close(p.exited)
	}()
	return p, nil
}

func (p *process) wait(ctx context.Context) error {
	select {
	case <-p.exited:
		return p.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *process) stop() {
	_ = p.stopPipe.Close()
	<-p.exited
}

// logTail returns the last lines that the latest program printed, each after a line break.
func (b *sandbox) logTail() string {
	log, _ := os.ReadFile(filepath.Join(b.dir, "log"))
	lines := strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' })
	return strings.Join(append([]string{""}, lines[max(0, len(lines)-8):]...), "\n")
}
