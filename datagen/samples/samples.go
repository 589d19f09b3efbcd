// Package samples gives tests the real public files, which are not kept in this repository.
package samples

import (
	"os"
	"path/filepath"
	"testing"
)

const variable = "BULKBENCH_SAMPLES"

// Dir is the folder that holds the files, or empty if none is named.
func Dir() string { return os.Getenv(variable) }

// Glob returns the files that match a pattern such as "csv-spectrum/*.csv".
// It skips the test if no folder is named, and fails it if nothing matches.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	if Dir() == "" {
		t.Skip(variable + " is not set")
	}
	paths, err := filepath.Glob(filepath.Join(Dir(), filepath.FromSlash(pattern)))
	if len(paths) == 0 {
		t.Fatalf("nothing in %s matches %s (%v)", Dir(), pattern, err)
	}
	return paths
}
