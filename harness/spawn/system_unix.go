//go:build unix

package spawn

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"github.com/bulkbench/bulkbench/harness/procmem"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A group is a process group for one command and whatever it starts. Its leader
// is a shell that waits on a pipe from us and kills the group when that closes.
// So the group dies with us even after kill -9, which a parent-death signal
// would ensure only for the first process of a pipeline.
type group struct {
	leader, cmd *exec.Cmd
	// ids holds its number, and those of the groups that its processes made for themselves, as timeout(1) does.
	ids []int
}

const leaderScript = `trap '' TERM HUP; echo; read _; kill -KILL 0`

// newGroup starts a group and sets cmd to join it.
func newGroup(cmd *exec.Cmd) (*group, error) {
	leader := exec.Command("/bin/sh", "-c", leaderScript) //nolint:noctx // It must outlive the context.
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	_, inErr := leader.StdinPipe() // It stays open until Wait.
	ready, outErr := leader.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, fmt.Errorf("start a process group: %w", err)
	}
	g := &group{leader: leader, cmd: cmd, ids: []int{leader.Process.Pid}}
	// Once it has spoken it is idle, and takes no CPU from the command.
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		g.close()
		return nil, fmt.Errorf("start a process group: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	return g, nil
}

func (g *group) terminate() { g.gather(); g.signal(syscall.SIGTERM) }
func (g *group) kill()      { g.gather(); g.signal(syscall.SIGKILL) }

// gather notes the groups that the running command has spread to.
func (g *group) gather() {
	for _, pid := range procmem.Tree(g.cmd.Process.Pid) {
		if id, err := syscall.Getpgid(pid); err == nil && id > 1 && id != syscall.Getpgrp() && !slices.Contains(g.ids, id) {
			g.ids = append(g.ids, id)
		}
	}
}

func (g *group) signal(signal syscall.Signal) {
	for _, id := range g.ids {
		_ = syscall.Kill(-id, signal) // It fails only if nobody is left to signal.
	}
}

func (g *group) close() {
	g.signal(syscall.SIGKILL)
	_ = g.leader.Wait() // It reports the kill.
}

// addUsage adds what the kernel counted for an ended process and the children that it waited for.
func addUsage(s *record.Sample, state *os.ProcessState) {
	usage := state.SysUsage().(*syscall.Rusage)
	s.MinorFaults, s.MajorFaults = usage.Minflt, usage.Majflt
	peakUnit := int64(1)
	if runtime.GOOS == "linux" {
		peakUnit = 1024
		s.DiskRead, s.DiskWritten = usage.Inblock*512, usage.Oublock*512
	}
	// A child's ru_maxrss starts from its parent's peak, so it tells something only above that.
	var own syscall.Rusage
	if syscall.Getrusage(syscall.RUSAGE_SELF, &own) == nil && usage.Maxrss > own.Maxrss {
		s.PeakRSS = max(s.PeakRSS, usage.Maxrss*peakUnit)
	}
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
