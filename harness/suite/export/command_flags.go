package export

import (
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/suite/internal/dbcase"
	"github.com/bulkbench/bulkbench/strategies/export"
)

// exportFlags adds the flags that `bench do export` and `bench serve` share, and returns the
// function that reads them.
func exportFlags(cmd *cobra.Command) func() (export.Source, export.Options, error) {
	var (
		src   export.Source
		opts  export.Options
		order []string
		zone  string
	)
	db := dbcase.Flag(cmd)
	flags := cmd.Flags()
	flags.StringVar(&src.Table, "table", "", "export the table or view `NAME`")
	flags.StringVar(&src.Query, "query", "", "export the result of `SQL`, which must only read")
	flags.StringSliceVar(&src.Columns, "columns", nil, "only these `NAMES`, in this order")
	flags.StringVar(&src.Where, "where", "", "only rows that meet the condition `SQL`")
	flags.StringSliceVar(&order, "order-by", nil, "sort by `COL[:desc],...` (default: the primary key)")
	flags.IntVar(&opts.RowsPerFile, "rows-per-file", export.DefaultRowsPerFile, "put `N` rows in each part of a zip")
	flags.StringVar(&zone, "timezone", "UTC", "show times that have a zone in `ZONE`, such as Asia/Shanghai or Local")
	flags.BoolVar(&opts.Truncate, "truncate", false, "cut values at Excel's limit of 32,767 characters, and go on")

	return func() (_ export.Source, _ export.Options, err error) {
		if src.DB, err = db(); err != nil {
			return src, opts, err
		}
		for _, text := range order {
			src.OrderBy = append(src.OrderBy, export.ParseOrder(text))
		}
		opts.Location, err = time.LoadLocation(zone)
		switch {
		case (src.Table == "") == (src.Query == ""):
			err = command.Usagef("give either --table or --query")
		case opts.RowsPerFile < 1:
			err = command.Usagef("--rows-per-file must be 1 or more")
		case flags.Changed("columns") && len(src.Columns) == 0:
			err = command.Usagef("--columns names no column; leave it out for all of them")
		case err != nil:
			err = command.Usagef("--timezone: %q is not a zone such as Asia/Shanghai, UTC or Local", zone)
		}
		return src, opts, err
	}
}
