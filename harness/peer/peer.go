// Package peer finds the other tools that the strategies are measured against.
package peer

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"time"
)

// Tool says how to find one program.
type Tool struct {
	Name string
	// Program is the executable's name.
	Program string
	// Conda and Debian name the packages that hold it, where there are such.
	Conda, Debian string
	// Probe holds the arguments that make it print its version. If it fails, the tool is
	// missing. Without them the program is a basic utility that need only exist.
	Probe []string
}

// The tools that the suite uses.
var (
	DuckDB = Tool{Name: "DuckDB", Program: "duckdb", Conda: "duckdb-cli", Probe: []string{"--version"}}
	// Polars is a Python that can import it. The probe does not look for it in the current folder.
	Polars = Tool{
		Name: "Polars", Program: "python3", Conda: "polars",
		Probe: []string{"-c", "import sys; sys.path.pop(0); import polars; print(polars.__version__)"},
	}
	Qsv     = Tool{Name: "qsv", Program: "qsv", Conda: "qsv", Probe: []string{"--version"}}
	Psql    = Tool{Name: "psql", Program: "psql", Debian: "postgresql-client", Probe: []string{"--version"}}
	SQLite  = Tool{Name: "sqlite3", Program: "sqlite3", Debian: "sqlite3", Probe: []string{"--version"}}
	MariaDB = Tool{Name: "mariadb", Program: "mariadb", Debian: "mariadb-client", Probe: []string{"--version"}}

	Sort  = Tool{Name: "sort", Program: "sort", Debian: "coreutils"}
	Uniq  = Tool{Name: "uniq", Program: "uniq", Debian: "coreutils"}
	Tail  = Tool{Name: "tail", Program: "tail", Debian: "coreutils"}
	Xargs = Tool{Name: "xargs", Program: "xargs", Debian: "findutils"}
	Awk   = Tool{Name: "awk", Program: "awk", Debian: "gawk"}
	Sh    = Tool{Name: "sh", Program: "sh", Debian: "dash"}
)

// All lists the tools.
func All() []Tool {
	return []Tool{DuckDB, Polars, Qsv, Psql, SQLite, MariaDB, Sort, Uniq, Tail, Xargs, Awk, Sh}
}

// Found is a tool that is installed.
type Found struct {
	Path string
	// Version is empty for a utility that does not tell it.
	Version string
}

// ErrMissing marks a tool that is not installed.
var ErrMissing = errors.New("not installed")

const probeLimit = 30 * time.Second

// searches holds the outcome of each tool's search, by name: a probe can take
// longer than the benchmark it is for.
var searches sync.Map

type search struct {
	found Found
	err   error
}

// Find looks on PATH, and then where scripts/install-peers.sh installs, once for
// each process. Its error says how to install the tool.
func (t Tool) Find(ctx context.Context) (Found, error) {
	if s, ok := searches.Load(t.Name); ok {
		return s.(search).found, s.(search).err
	}
	found, err := t.search(ctx)
	if ctx.Err() != nil {
		return Found{}, ctx.Err()
	}
	searches.Store(t.Name, search{found, err})
	return found, err
}

func (t Tool) search(ctx context.Context) (Found, error) {
	for _, name := range t.candidates() {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		if t.Probe == nil {
			version, _ := probe(ctx, path, "--version") // GNU utilities know this flag; others need not.
			return Found{path, version}, nil
		}
		if version, err := probe(ctx, path, t.Probe...); err == nil {
			return Found{path, version}, nil
		}
	}
	if t.Conda != "" {
		return Found{}, fmt.Errorf("%s is %w; run scripts/install-peers.sh %s", t.Name, ErrMissing, t.Conda)
	}
	return Found{}, fmt.Errorf("%s is %w; on Debian, run apt-get install %s", t.Name, ErrMissing, t.Debian)
}

func (t Tool) candidates() []string {
	names := []string{t.Program}
	if cache, err := os.UserCacheDir(); err == nil && t.Conda != "" {
		names = append(names, filepath.Join(cache, "bulkbench", "peers", t.Conda, "bin", t.Program))
	}
	return names
}

func probe(ctx context.Context, path string, args ...string) (version string, err error) {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", err
	}
	// MariaDB's client gives the version of its protocol first, and its own before "-MariaDB".
	for _, pattern := range []string{`(\d+(?:\.\d+)+)-MariaDB`, `(\d+(?:\.\d+)+)`} {
		if match := regexp.MustCompile(pattern).FindSubmatch(out); match != nil {
			return string(match[1]), nil
		}
	}
	return "", nil
}
