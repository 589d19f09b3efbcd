package cli

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/report"
)

func compareCommand() *cobra.Command {
	var (
		failOver percent
		markdown bool
	)
	cmd := &cobra.Command{
		Use:   "compare DIR | OLD NEW",
		Short: "Show what changed between two builds or runs, and fail a build on a regression",
		Long: `Given one run that was made with --against, show how each result changed from the base build.
Given two runs, show the changes from one to the other, and point out differences of machine,
Go version and fixture. One run is far less exposed to noise, so use that in CI.`,
		Example: `  bench run groupmax --against ./bench-main --out pairs
  bench compare pairs --fail-over 5% --markdown
  bench compare before after`,
		Args: cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			comparison, err := loadComparison(dirs)
			if err != nil {
				return err
			}
			format := report.Terminal
			if markdown {
				format = report.Markdown
			}
			if err := comparison.Print(cmd.OutOrStdout(), format); err != nil || !cmd.Flags().Changed("fail-over") {
				return err
			}
			regressions, err := comparison.Gate(cmd.OutOrStdout(), format, float64(failOver)/100)
			if err == nil && regressions > 0 {
				return fmt.Errorf("regressions found: %d", regressions)
			}
			return err
		},
	}
	cmd.Flags().Var(&failOver, "fail-over", "exit 1 on a significant slowdown above this, or on a result that turned wrong or went missing")
	cmd.Flags().BoolVar(&markdown, "markdown", false, "print Markdown, for a pull request")
	return cmd
}

func loadComparison(dirs []string) (*report.Comparison, error) {
	first, err := report.Load(nil, dirs[0])
	if err != nil {
		return nil, err
	}
	if len(dirs) == 1 {
		if pairs := first.Paired(); pairs != nil {
			return pairs, nil
		}
		return nil, command.Usagef("%s was not run with --against; name a second run to compare it with", dirs[0])
	}
	second, err := report.Load(nil, dirs[1])
	if err != nil {
		return nil, err
	}
	return report.Compare(first, second), nil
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
