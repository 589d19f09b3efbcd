package suite

import "github.com/bulkbench/bulkbench/harness"

func topipTask() harness.Task { return harness.Task{Name: "topip"} }
