//go:build unix

package peer

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func install(t *testing.T, dir, script string) string {
	t.Helper()
	path := filepath.Join(dir, "tool")
	if err := errors.Join(os.MkdirAll(dir, 0o777), os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o777)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSearch(t *testing.T) {
	onPath := t.TempDir()
	t.Setenv("PATH", onPath)
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	tool := Tool{Name: "Tool", Program: "tool", Conda: "tool-cli", Probe: []string{"--version"}}
	expect := func(tool Tool, want Found) {
		t.Helper()
		if got, err := tool.search(t.Context()); err != nil || got != want {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}

	// As a Python without Polars does.
	broken := install(t, onPath, "exit 1")
	if _, err := tool.search(t.Context()); !errors.Is(err, ErrMissing) || !strings.Contains(err.Error(), "install-peers.sh tool-cli") {
		t.Errorf("got %v", err)
	}
	expect(Tool{Program: "tool"}, Found{Path: broken})
	expect(tool, Found{Path: install(t, filepath.Join(cache, "bulkbench/peers/tool-cli/bin"), "echo v1.5.1 7dbb2e6"), Version: "1.5.1"})
	expect(tool, Found{Path: install(t, onPath, "echo Ver 15.1 Distrib 10.11.19-MariaDB"), Version: "10.11.19"})
}
