package cli

import (
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/command"
)

func raceCommand() *cobra.Command {
	var (
		b         benchmark
		input     string
		commands  []string
		unordered bool
	)
	cmd := &cobra.Command{
		Use:   "race --input FILE --cmd NAME=COMMAND...",
		Short: "Time any commands against each other on your own input, and check that they agree",
		Long: `Time any commands in interleaved rounds, with the statistics and reports of 'bench run'.

{input} stands for the input's path. A command writes to standard output, or to {output}.
The first command's output is the reference. If another's differs, or a command fails, the exit status is 1.`,
		Example: `  bench race --input app.log --cmd 'grep=grep -c ERROR {input}' --cmd "awk=awk '/ERROR/ {n++} END {print n}' {input}"
  bench race --input words.txt --unordered --cache hot,cold --cmd 'sort=sort -u {input}' --cmd 'mine=./distinct {input}'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if input == "" || len(commands) == 0 {
				return command.Usagef("name the input with --input, and each command with --cmd NAME=COMMAND")
			}
			b.Scale = harness.Small
			if err := b.enter([]string{input}, commands); err != nil {
				return err
			}
			return b.run(cmd, taskList{harness.Race(unordered)})
		},
	}
	b.addFlags(cmd)
	flags := cmd.Flags()
	flags.StringVar(&input, "input", "", "the file or folder at `PATH` that the commands read")
	flags.StringArrayVar(&commands, "cmd", nil, "a contender as `NAME=COMMAND`, with {input} and {output}; may be repeated")
	flags.BoolVar(&unordered, "unordered", false, "compare the outputs' lines in any order")
	addMachineSweepFlags(flags, &b.Sweep)
	return cmd
}
