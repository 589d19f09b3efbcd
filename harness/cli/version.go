package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/internal/machine"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, commit and platform",
		Example: "  bench version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			version := "(devel)"
			if build, ok := debug.ReadBuildInfo(); ok {
				version = build.Main.Version
			}
			// A module that `go install` fetched is known by its version alone.
			if commit := machine.Commit(cmd.Context()); commit != version {
				version += ", commit " + commit
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "bench %s, %s %s/%s\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
