package suite

import "github.com/bulkbench/bulkbench/harness"

func loadTask() harness.Task { return harness.Task{Name: "load"} }
