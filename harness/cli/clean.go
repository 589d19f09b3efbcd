package cli

import (
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/datagen"
)

func cleanCommand() *cobra.Command {
	var cache datagen.Cache
	cmd := &cobra.Command{
		Use:   "clean",
		Short: "Remove cached fixtures",
		Long: `Remove the fixtures and scratch folders that bench keeps in its data folder.
Those in use by a run, installed peers, results and all other files stay.`,
		Example: `  bench clean
  bench clean --data-dir /mnt/big`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			done, err := cache.Clean()
			_, printErr := fmt.Fprintf(cmd.OutOrStdout(), "removed %d, freed %s\n", done.Removed, humanize.Bytes(uint64(done.Bytes)))
			if done.InUse > 0 {
				fmt.Fprintf(cmd.ErrOrStderr(), "bench: left %d in use by another run\n", done.InUse)
			}
			return errors.Join(err, printErr)
		},
	}
	cmd.Flags().StringVar(&cache.Dir, "data-dir", "", "the data folder `DIR` (default: bulkbench in your cache folder)")
	return cmd
}
