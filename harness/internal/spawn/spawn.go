// Package spawn runs one command in a fresh process and measures it from outside.
// On Unix, its processes do not outlive the call, even if the caller is killed, unless they detach as a daemon does.
package spawn

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"github.com/bulkbench/bulkbench/harness/record"
)

// Command says what to run, and within which limits.
type Command struct {
	// Args holds the program and its arguments.
	Args []string
	// Env is added to the caller's environment.
	Env []string
	Dir string
	// Stdin, Stdout and Stderr are paths of files. An empty one is the null device.
	Stdin, Stdout, Stderr string
	// Pipe sends Stdin through a pipe, which cannot be mapped or read out of order.
	Pipe bool
	// Sync is a file or folder that is synced when the command ends, inside its time.
	Sync string
	// TempDir is a folder whose peak size is measured.
	TempDir string
	// Output is the file or folder that, with Stderr, may hold up to MaxOutput bytes.
	Output string
	// Alone promises that the program starts no others, which makes it cheaper to watch.
	Alone bool

	// Count asks for the processor's counters. In a virtual machine they slow the command down.
	Count bool

	// The limits. Zero is none.
	Timeout                         time.Duration
	MaxResident, MaxAnon, MaxOutput int64
}

// Exit tells how a command ended.
type Exit struct {
	Sample record.Sample
	// Counters is set if the command asked for them, unless NoCounters says why not.
	Counters   *record.Counters
	NoCounters error
	// Stopped is "timed out", "over memory" or, for too much output, "wrong" if the command was ended for passing a limit.
	Stopped record.Outcome
	// Failure is empty if the command succeeded, and otherwise like "exit status 3".
	Failure string
	// Status is the exit status, or -1 if a signal ended the command.
	Status int
}

// grace is how long a command has to clean up between being asked to end and being killed.
const grace = 2 * time.Second

// Run runs the command to its end. The error is about the measuring, or is that
// of ctx: what goes wrong with the command itself is in the Exit.
func Run(ctx context.Context, c Command) (exit Exit, err error) {
	cmd := exec.Command(c.Args[0], c.Args[1:]...) //nolint:noctx // supervise ends the whole group.
	cmd.Dir = c.Dir
	cmd.Env = append(cmd.Environ(), c.Env...)
	cmd.WaitDelay = grace
	closeFiles, err := c.connect(cmd)
	defer closeFiles()
	if err != nil {
		return Exit{}, err
	}
	g, err := newGroup(cmd)
	if err != nil {
		return Exit{}, err
	}
	defer g.close()

	if c.Count {
		read, err := openCounters()
		defer func() {
			if exit.NoCounters = err; err == nil {
				exit.Counters = read()
			}
		}()
	}
	start := time.Now()
	if err := cmd.Start(); err != nil {
		if errno, ok := errors.AsType[syscall.Errno](err); ok && errno.Temporary() {
			return Exit{}, err // We are short of files or processes.
		}
		return Exit{Failure: err.Error()}, nil // A program that cannot start is an outcome.
	}
	ended := make(chan struct{})
	watched := make(chan Exit)
	go func() { watched <- c.supervise(ctx, g, cmd.Process.Pid, ended) }()
	failure := cmd.Wait()
	if failure == nil && c.Sync != "" {
		err = Sync(c.Sync)
	}
	wall := time.Since(start)
	close(ended)

	exit = <-watched
	exit.Sample.Wall = wall
	exit.Sample.System = cmd.ProcessState.SystemTime()
	exit.Sample.CPU = cmd.ProcessState.UserTime() + exit.Sample.System
	addUsage(&exit.Sample, cmd.ProcessState)
	if failure != nil {
		exit.Failure, exit.Status = failure.Error(), cmd.ProcessState.ExitCode()
	}
	return exit, errors.Join(err, ctx.Err())
}

// connect opens the command's standard files.
func (c Command) connect(cmd *exec.Cmd) (closeFiles func(), err error) {
	var files []*os.File
	open := func(path string, flag int) *os.File {
		if path == "" {
			path = os.DevNull
		}
		file, openErr := os.OpenFile(path, flag, 0o666)
		files, err = append(files, file), errors.Join(err, openErr)
		return file
	}
	cmd.Stdin = open(c.Stdin, os.O_RDONLY)
	cmd.Stdout = open(c.Stdout, os.O_WRONLY|os.O_CREATE)
	cmd.Stderr = open(c.Stderr, os.O_WRONLY|os.O_CREATE)
	if c.Pipe {
		cmd.Stdin = struct{ io.Reader }{cmd.Stdin} // For anything but a file, exec makes a pipe.
	}
	return func() {
		for _, file := range files {
			_ = file.Close() // Only the child wrote to them.
		}
	}, err
}

// Sync syncs a file, or a folder and all that it holds, and then the folder above. A missing one is no error.
func Sync(root string) error {
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() && !entry.Type().IsRegular() {
			return err
		}
		return syncPath(path)
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return errors.Join(err, syncPath(filepath.Dir(root)))
}
