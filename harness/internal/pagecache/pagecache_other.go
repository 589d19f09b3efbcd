//go:build !linux

package pagecache

import (
	"errors"
	"os"
)

// CanEvict says whether this system can drop a file from its cache, and tell what is cached.
const CanEvict = false

func evict(*os.File) error { return errors.ErrUnsupported }

// writeBack leaves the writing to the system, since nothing is to be dropped.
func writeBack(*os.File) error { return nil }

// residentPages counts no pages, so Warm reads the files before every run.
func residentPages(*os.File) (resident, all int, err error) { return 0, 0, nil }
