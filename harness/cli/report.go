package cli

import (
	"cmp"
	"fmt"
	"io"
	"maps"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/report"
)

func reportCommand(tasks taskList) *cobra.Command {
	var (
		files   report.Files
		out     string
		combine bool
	)
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Print a run's tables and write its report again, or set several runs side by side",
		Long: `With one run, print its tables and write REPORT.md and report.html into its folder again.
With several, set them side by side, or with --combine tell them as one; those are written
only where --out, --markdown or --html says. Only run.json is read, and may be named in place of DIR.`,
		Example: `  bench report my-run
  bench report laptop server --out both
  bench report results/all results/shapes --combine --markdown REPORT.md`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if out == "" && files.Markdown == "" && files.HTML == "" && len(dirs) == 1 {
				out, files.Force = report.Folder(dirs[0]), true
			}
			if usual := report.In(out); out != "" {
				files.Markdown, files.HTML = cmp.Or(files.Markdown, usual.Markdown), cmp.Or(files.HTML, usual.HTML)
			}
			if files.Charts+files.Pages != "" && files.Markdown == "" {
				return command.Usagef("--pages and --charts need --markdown or --out")
			}
			r, err := tasks.loadReports(dirs, combine)
			if err != nil {
				return err
			}
			saveErr := r.Save(files) // First, since a reader that leaves the pipe early ends the program.
			if err := cmp.Or(r.Print(cmd.OutOrStdout()), saveErr); err != nil {
				return err
			}
			for _, path := range []string{files.Markdown, files.HTML} {
				if path != "" {
					fmt.Fprintln(cmd.ErrOrStderr(), "bench: wrote", path)
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&out, "out", "", "write REPORT.md, its pages and charts, and report.html into `DIR`")
	flags.StringVar(&files.Markdown, "markdown", "", "write the Markdown report to `FILE`")
	flags.StringVar(&files.Pages, "pages", "", "put the Markdown's page on each task in `DIR` (default: pages, beside it)")
	flags.StringVar(&files.Charts, "charts", "", "put the Markdown's charts in `DIR` (default: charts, beside it)")
	flags.StringVar(&files.HTML, "html", "", "write the HTML report to `FILE`")
	flags.BoolVar(&combine, "combine", false, "tell several runs of one machine as one")
	flags.BoolVar(&files.Force, "force", false, "replace files that are not generated reports")
	return cmd
}

// publication is a report on one machine or on several.
type publication interface {
	Print(io.Writer) error
	Save(report.Files) error
}

func (l taskList) loadReports(dirs []string, combine bool) (publication, error) {
	if combine || len(dirs) == 1 {
		return l.load(dirs...)
	}
	var all report.SideBySide
	for _, dir := range dirs {
		r, err := l.load(dir)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return all, nil
}

func (l taskList) lectures() map[string]string {
	lectures := map[string]string{}
	for _, task := range l {
		maps.Copy(lectures, task.Lectures)
	}
	return lectures
}

// load reads runs as one report, with the tasks' lessons.
func (l taskList) load(dirs ...string) (*report.Report, error) {
	lessons := l.lectures()
	for _, task := range l {
		if task.Lesson != "" {
			lessons[task.Name] = task.Lesson
		}
	}
	return report.Load(lessons, dirs...)
}

// finishRun writes the reports of the run in dir, and prints its tables or, if brief, its summary.
func finishRun(stdout io.Writer, dir string, tasks taskList, brief bool) error {
	r, err := tasks.load(dir)
	if err != nil {
		return err
	}
	saveErr := r.Save(report.In(dir)) // First, since a reader that leaves the pipe early ends the program.
	if brief {
		return cmp.Or(r.PrintSummary(stdout), saveErr)
	}
	return cmp.Or(r.Print(stdout), saveErr)
}
