// Slowbench is bench with a planted regression, for scripts/gate-experiment.sh:
// once a job is done, it keeps a core busy for a share of the time that the job took.
package main

import (
	"context"
	"os"
	"time"

	"github.com/bulkbench/bulkbench/harness/cli"
	"github.com/bulkbench/bulkbench/harness/suite"
)

// share makes the whole process about 15% slower. Its start, before main, is not stretched.
const share = 0.18

func main() {
	start := time.Now()
	status := cli.Run(context.Background(), suite.Tasks(), os.Stdin, os.Stdout, os.Stderr, os.Args[1:])
	if len(os.Args) > 1 && os.Args[1] == "do" {
		end := time.Now().Add(time.Duration(share * float64(time.Since(start))))
		for time.Now().Before(end) {
			continue
		}
	}
	os.Exit(status)
}
