//go:build !linux

package spawn

import (
	"errors"

	"github.com/bulkbench/bulkbench/harness/record"
)

func openCounters() (read func() *record.Counters, err error) {
	return nil, errors.New("they are read only on Linux")
}
