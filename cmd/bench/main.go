// Bench runs big-file jobs, and measures the ways of doing them.
package main

import (
	"github.com/bulkbench/bulkbench/harness/cli"
	"github.com/bulkbench/bulkbench/harness/suite"
)

func main() { cli.Main(suite.Tasks()...) }
