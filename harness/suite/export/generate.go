package export

import (
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
	"github.com/bulkbench/bulkbench/harness/command"
)

func genCommand() (*cobra.Command, command.Generator) {
	cmd := &cobra.Command{
		Use:   "export",
		Short: "A login log of ten columns, as CSV to load into a database",
		Example: `  bench gen export --rows 1000000 -o logins.csv
  bench do load logins.csv --db logins.db --table logins --key id \
    --types id=integer,user_id=integer,logged_in_at=timestamp,succeeded=boolean,seconds=real`,
	}
	return cmd, func(size datagen.Size, seed uint64) (datagen.Spec, error) {
		return datagen.Logins{Size: size, Seed: seed}, nil
	}
}
