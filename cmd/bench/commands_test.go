package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

func TestEveryHelpHasAnExample(t *testing.T) {
	walk(rootCommand(t.Output(), nil), func(cmd *cobra.Command) {
		_, examples, _ := strings.Cut(cmd.UsageString(), "Examples:\n")
		if examples, _, _ = strings.Cut(examples, "\n\n"); !strings.Contains(examples, cmd.CommandPath()) {
			t.Errorf("%s --help has no example of it: %q", cmd.CommandPath(), examples)
		}
	})
}
