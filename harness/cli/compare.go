package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/report"
)

func compareCommand() *cobra.Command {
	var failOver percent
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show what changed between two runs, and fail a build on a regression",
		Long: `Show how each result changed from one run's folder to another's, with benchstat's statistics,
and point out differences of machine, Go version and fixture.`,
		Example: `  bench compare before after
  bench compare before after --fail-over 5%`,
		Args: cobra.ExactArgs(2),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			before, err := report.Load(dirs[0])
			if err != nil {
				return err
			}
			after, err := report.Load(dirs[1])
			if err != nil {
				return err
			}
			comparison := report.Compare(before, after)
			if err := comparison.Print(cmd.OutOrStdout()); err != nil || !cmd.Flags().Changed("fail-over") {
				return err
			}
			regressions, err := comparison.Gate(cmd.OutOrStdout(), float64(failOver)/100)
			if err == nil && regressions > 0 {
				return fmt.Errorf("regressions found: %d", regressions)
			}
			return err
		},
	}
	cmd.Flags().Var(&failOver, "fail-over", "exit 1 on a significant slowdown above this, or on a result that turned wrong or went missing")
	return cmd
}

// percent is a flag such as 5%.
type percent float64

func (p *percent) Type() string   { return "PERCENT" }
func (p *percent) String() string { return strconv.FormatFloat(float64(*p), 'g', -1, 64) }

func (p *percent) Set(text string) error {
	v, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || v < 0 || math.IsNaN(v) {
		return fmt.Errorf("%q is not a percentage such as 5%%", text)
	}
	*p = percent(v)
	return nil
}
