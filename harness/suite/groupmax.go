package suite

import "github.com/bulkbench/bulkbench/harness"

func groupmaxTask() harness.Task { return harness.Task{Name: "groupmax"} }
