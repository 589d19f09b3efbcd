package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bulkbench/bulkbench/harness/peer"
)

// TestPeersOnOwnFiles runs its scripts with the user's real cache folder, in which the peers are installed.
func TestPeersOnOwnFiles(t *testing.T) {
	for _, tool := range []peer.Tool{peer.DuckDB, peer.Polars} {
		if _, err := tool.Find(t.Context()); err != nil && os.Getenv("CI") == "true" {
			t.Fatal(err)
		} else if err != nil {
			t.Skip(err)
		}
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "peers"),
		Setup: func(env *testscript.Env) error {
			for _, name := range []string{"HOME", "XDG_CACHE_HOME"} {
				env.Setenv(name, os.Getenv(name))
			}
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
	})
}
