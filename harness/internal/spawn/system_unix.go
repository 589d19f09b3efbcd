//go:build unix

package spawn

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"github.com/bulkbench/bulkbench/harness/internal/procmem"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A group is a process group for one command and whatever it starts. Its leader
// is a shell that waits on a pipe from us and kills the group when that closes.
// So the group dies with us even after kill -9, which a parent-death signal
// would ensure only for the first process of a pipeline.
type group struct {
	leader, cmd *exec.Cmd
	orders      io.Writer
	// strays are the groups that its processes made for themselves, as timeout(1)
	// does. The leader is sent the list whenever it changes, and kills them too.
	strays []int
}

const leaderScript = `trap '' TERM HUP; strays=; echo; while read line; do strays=$line; done; kill -s KILL -- $strays 0`

// newGroup starts a group and sets cmd to join it.
func newGroup(cmd *exec.Cmd) (*group, error) {
	leader := exec.Command("/bin/sh", "-c", leaderScript) //nolint:noctx // It must outlive the context.
	leader.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	orders, inErr := leader.StdinPipe() // It stays open until Wait.
	ready, outErr := leader.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := leader.Start(); err != nil {
		return nil, fmt.Errorf("start a process group: %w", err)
	}
	g := &group{leader: leader, cmd: cmd, orders: orders}
	// Once it has spoken it is idle, and takes no CPU from the command.
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		g.close()
		return nil, fmt.Errorf("start a process group: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: leader.Process.Pid}
	return g, nil
}

func (g *group) terminate() { g.follow(procmem.Tree(g.cmd.Process.Pid)); g.signal(syscall.SIGTERM) }
func (g *group) kill()      { g.follow(procmem.Tree(g.cmd.Process.Pid)); g.signal(syscall.SIGKILL) }

// follow notes the groups that the command's processes have spread to. It
// forgets those that have ended, whose numbers may go to other programs.
func (g *group) follow(pids []int) {
	strays := slices.DeleteFunc(slices.Clone(g.strays), func(id int) bool { return syscall.Kill(-id, 0) != nil })
	for _, pid := range pids {
		id, err := syscall.Getpgid(pid)
		if err == nil && id > 1 && id != syscall.Getpgrp() && id != g.leader.Process.Pid && !slices.Contains(strays, id) {
			strays = append(strays, id)
		}
	}
	if slices.Equal(strays, g.strays) {
		return
	}
	g.strays = strays
	var line []byte
	for _, id := range strays {
		line = fmt.Appendf(line, "-%d ", id)
	}
	_, _ = g.orders.Write(append(line, '\n')) // It fails only if the command has killed its own group.
}

func (g *group) signal(signal syscall.Signal) {
	for _, id := range append([]int{g.leader.Process.Pid}, g.strays...) {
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
	s.VoluntarySwitches, s.ForcedSwitches = usage.Nvcsw, usage.Nivcsw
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
