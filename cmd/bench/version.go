package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/machine"
)

// version is set in a release, with -ldflags "-X main.version=v1.2.3".
var version string

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version, commit and platform",
		Example: "  bench version",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var module string
			if build, ok := debug.ReadBuildInfo(); ok {
				module = build.Main.Version
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "bench %s, commit %s, %s %s/%s\n",
				cmp.Or(version, module, "(devel)"), machine.Commit(cmd.Context()), runtime.Version(), runtime.GOOS, runtime.GOARCH)
			return err
		},
	}
}
