package main

import (
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/harness/cli"
	"github.com/bulkbench/bulkbench/harness/suite"
)

func TestEveryHelpHasAnExample(t *testing.T) {
	for commands := cli.Commands(suite.Tasks()...).Commands(); len(commands) > 0; commands = commands[1:] {
		cmd := commands[0]
		_, examples, _ := strings.Cut(cmd.UsageString(), "Examples:\n")
		if examples, _, _ = strings.Cut(examples, "\n\n"); !strings.Contains(examples, cmd.CommandPath()) {
			t.Errorf("%s --help has no example of it: %q", cmd.CommandPath(), examples)
		}
		commands = append(commands, cmd.Commands()...)
	}
}
