package inputflags

import (
	"errors"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
)

// Where gives cmd the --where flag.
func Where(cmd *cobra.Command, where *[]string) {
	cmd.Flags().StringArrayVar(where, "where", nil,
		"take only rows that meet a `CONDITION`, such as status=paid or 'amount>=100', with = != ~ < <= > or >=; may be repeated")
}

// Memory gives cmd the flags --memory, whose default is the value of memory, and --temp-dir.
func Memory(cmd *cobra.Command, memory *int64, tempDir *string) {
	usage := "keep the whole process under this size, 64MB or more"
	if *memory == 0 {
		usage += " (default: half of the free memory)"
	}
	cmd.Flags().Var(memoryCap{(*command.ByteSize)(memory)}, "memory", usage)
	cmd.Flags().StringVar(tempDir, "temp-dir", "", "spill into `DIR` (default: the system's temporary folder, or one on a disk if that is in memory)")
}

// memoryCap refuses zero. To a library that means the default, which nobody means by typing it.
type memoryCap struct{ *command.ByteSize }

func (m memoryCap) Set(text string) error {
	if err := m.ByteSize.Set(text); err != nil || *m.ByteSize > 0 {
		return err
	}
	return errors.New("give 64MB or more")
}

// LimitHeap makes the garbage collector keep to the heap's half of a cap, if there is one.
// The tasks count what they hold, but not the garbage that long rows leave.
func LimitHeap(memory int64) {
	if memory > 0 {
		debug.SetMemoryLimit(min(memory/2, debug.SetMemoryLimit(-1)))
	}
}
