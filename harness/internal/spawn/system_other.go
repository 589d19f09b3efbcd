//go:build !unix

package spawn

import (
	"errors"
	"os"
	"os/exec"

	"github.com/bulkbench/bulkbench/harness/record"
)

// Without process groups and signals, a group is the command alone, and it can only be killed.
type group struct{ cmd *exec.Cmd }

func newGroup(cmd *exec.Cmd) (*group, error) { return &group{cmd}, nil }

func (g *group) terminate()   { g.kill() }
func (g *group) kill()        { _ = g.cmd.Process.Kill() }
func (g *group) follow([]int) {}
func (g *group) close()       {}

// addUsage has nothing to add: the system tells only the times.
func addUsage(*record.Sample, *os.ProcessState) {}

// syncPath passes over folders, which Windows cannot sync.
func syncPath(path string) error {
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
