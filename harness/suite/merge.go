package suite

import "github.com/bulkbench/bulkbench/harness"

func mergeTask() harness.Task { return harness.Task{Name: "merge"} }
