// Package peer finds the other tools that the strategies are measured against.
package peer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/bulkbench/bulkbench/harness"
)

// Tool says how to find one program.
type Tool struct {
	Name string
	// Program is the executable's name.
	Program string
	// Conda, Go and Debian name the packages that hold it, where there are such.
	Conda, Go, Debian string
	// Npm names a package that Program loads. The package's folder is then the argument after Probe.
	Npm string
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
	// ClickHouse is its makers' library chDB, which holds the whole engine, run by Node.js.
	ClickHouse = Tool{
		Name: "ClickHouse", Program: "node", Npm: "chdb",
		Probe: []string{"--print", "require(process.argv[1]).query('SELECT version()')"},
	}
	ParallelCopy = Tool{
		Name: "timescaledb-parallel-copy", Program: "timescaledb-parallel-copy", Probe: []string{"--version"},
		Go: "github.com/timescale/timescaledb-parallel-copy/cmd/timescaledb-parallel-copy",
	}
	Qsv     = Tool{Name: "qsv", Program: "qsv", Conda: "qsv", Probe: []string{"--version"}}
	Psql    = Tool{Name: "psql", Program: "psql", Debian: "postgresql-client", Probe: []string{"--version"}}
	SQLite  = Tool{Name: "sqlite3", Program: "sqlite3", Debian: "sqlite3", Probe: []string{"--version"}}
	MariaDB = Tool{Name: "mariadb", Program: "mariadb", Debian: "mariadb-client", Probe: []string{"--version"}}

	Sort  = Tool{Name: "sort", Program: "sort", Debian: "coreutils"}
	Uniq  = Tool{Name: "uniq", Program: "uniq", Debian: "coreutils"}
	Split = Tool{Name: "split", Program: "split", Debian: "coreutils", Probe: []string{"--version"}} // Only GNU's can cut at lines.
	Tail  = Tool{Name: "tail", Program: "tail", Debian: "coreutils"}
	Xargs = Tool{Name: "xargs", Program: "xargs", Debian: "findutils"}
	Awk   = Tool{Name: "awk", Program: "awk", Debian: "gawk"}
	Zstd  = Tool{Name: "zstd", Program: "zstd", Debian: "zstd"}
	Sh    = Tool{Name: "sh", Program: "sh", Debian: "dash"}
)

// All lists the tools.
func All() []Tool {
	return []Tool{DuckDB, Polars, ClickHouse, Qsv, Psql, ParallelCopy, SQLite, MariaDB, Sort, Uniq, Split, Tail, Xargs, Awk, Zstd, Sh}
}

// Found is a tool that is installed.
type Found struct {
	Path string
	// Version is empty for a utility that does not tell it.
	Version string
	// Package is the folder of the tool's npm package, if it has one.
	Package string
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

// Entry is the tool's row in a race: it runs with these arguments, or says how to install it.
func (t Tool) Entry(ctx context.Context, args ...string) harness.Peer {
	found, err := t.Find(ctx)
	if err != nil {
		return harness.Peer{Name: t.Name, Missing: err.Error()}
	}
	return harness.Peer{Name: t.Name, Version: found.Version, Command: append([]string{found.Path}, args...)}
}

// Script is a row in which the shell runs a script, with these arguments and in the C locale.
// It bears the version of the first of the tools, and needs them all.
func Script(ctx context.Context, name string, tools []Tool, script string, args ...string) harness.Peer {
	entry := Sh.Entry(ctx, append([]string{"-c", script, "sh"}, args...)...)
	entry.Name, entry.Env = name, []string{"LC_ALL=C"}
	for _, tool := range slices.Backward(tools) {
		needed := tool.Entry(ctx)
		entry.Version, entry.Missing = needed.Version, cmp.Or(needed.Missing, entry.Missing)
	}
	return entry
}

func (t Tool) search(ctx context.Context) (Found, error) {
	programs, args := []string{t.Program}, t.Probe
	var found Found
	if cache, err := os.UserCacheDir(); err == nil {
		installed := filepath.Join(cache, "bulkbench", "peers", cmp.Or(t.Conda, t.Npm, t.Name))
		programs = append(programs, filepath.Join(installed, "bin", t.Program))
		if t.Npm != "" {
			found.Package = filepath.Join(installed, "node_modules", t.Npm)
			args = append(slices.Clip(args), found.Package)
		}
	}
	if t.Probe == nil {
		args = []string{"--version"} // GNU utilities know this flag; others need not.
	}
	for _, program := range programs {
		var err error
		if found.Path, err = exec.LookPath(program); err != nil {
			continue
		}
		if found.Version, err = probe(ctx, found.Path, args...); err == nil || t.Probe == nil {
			return found, nil
		}
	}
	return Found{}, fmt.Errorf("%s is %w; %s", t.Name, ErrMissing, t.remedy())
}

func (t Tool) remedy() string {
	switch {
	case t.Debian != "":
		return "on Debian, run apt-get install " + t.Debian
	case t.Go != "":
		return "put it on your PATH, as by go install " + t.Go + "@latest"
	default:
		return "run scripts/install-peers.sh " + cmp.Or(t.Conda, t.Npm)
	}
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
