package suite

import "github.com/bulkbench/bulkbench/harness"

func exportTask() harness.Task { return harness.Task{Name: "export"} }
