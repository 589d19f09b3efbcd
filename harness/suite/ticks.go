package suite

import "github.com/bulkbench/bulkbench/harness"

func ticksTask() harness.Task { return harness.Task{Name: "ticks"} }
