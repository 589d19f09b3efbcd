package machine

import (
	"context"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
)

// Commit names the source that this program was built from: a commit, with
// "-dirty" if the tree had changes, or else a module version.
func Commit(ctx context.Context) string {
	build, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	settings := map[string]string{}
	for _, s := range build.Settings {
		settings[s.Key] = s.Value
	}
	commit := settings["vcs.revision"]
	commit = commit[:min(len(commit), 12)]
	switch {
	case settings["vcs.modified"] == "true":
		return commit + "-dirty"
	case commit != "":
		return commit
	case strings.HasPrefix(build.Main.Version, "v"):
		return build.Main.Version
	default:
		return checkoutCommit(ctx)
	}
}

// checkoutCommit asks git about the folder that this file was compiled from, since `go run` stamps no commit.
func checkoutCommit(ctx context.Context) string {
	_, source, _, _ := runtime.Caller(0)
	git := exec.CommandContext(ctx, "git", "-C", filepath.Dir(source), "describe", "--always", "--dirty", "--abbrev=12", "--exclude=*")
	commit, err := git.Output()
	if err != nil {
		return "unknown"
	}
	return strings.TrimSpace(string(commit))
}
