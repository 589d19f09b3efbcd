package load

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/strategies/database"
)

// loaders enters a database's own tools, in the plain way and in the ways that its manual advises.
// Each recipe is a shell script that creates the table and fills it from the file "$1".
type loaders struct {
	loadJob
	table   *loadTable
	path    string
	threads int
}

func (l loaders) peers(ctx context.Context) []harness.Peer {
	var rows []harness.Peer
	switch l.dialect {
	case database.Postgres:
		return l.postgres(ctx)
	case database.MySQL:
		rows = l.mariaDB(ctx)
	default:
		rows = l.sqlite(ctx)
	}
	if l.wide {
		// These two store an empty field as empty text. Turning it into NULL would cost them time, so the check does it.
		columns := l.columns()
		for i, name := range columns {
			columns[i] = "NULLIF(" + l.dialect.Quote(name) + ", '')"
		}
		for i := range rows {
			rows[i].Answer = l.table.answer(strings.Join(columns, ", "))
		}
	}
	return rows
}

// recipe is the row of a script, named after the first of its tools.
func (l loaders) recipe(ctx context.Context, suffix string, tools []peer.Tool, steps ...string) harness.Peer {
	p := peer.Script(ctx, tools[0].Name+suffix, tools, "set -e\n"+strings.Join(steps, "\n"), l.path)
	switch password := l.table.url.Password(); {
	case l.dialect == database.MySQL:
		p.Env = append(p.Env, "MYSQL_PWD="+password)
	case l.dialect == database.Postgres && password != "":
		p.Env = append(p.Env, "PGPASSWORD="+password)
	}
	return p
}

// shellLine spells a tool's command for the shell.
func shellLine(ctx context.Context, tool peer.Tool, args ...string) string {
	return shellquote.Join(tool.Entry(ctx, args...).Command...)
}

// fed gives a command the file's text.
func (l loaders) fed(command string) string {
	switch {
	case l.pipe:
		return command
	case l.gzip:
		return `gzip -dc <"$1" | ` + command
	default:
		return command + ` <"$1"`
	}
}

// fedSorted gives a command the rows in the order of their key, which begins each line and has a fixed length.
func (l loaders) fedSorted(command string) string {
	sort := fmt.Sprintf("sort -S 1G --parallel=%d", l.threads)
	if l.wide {
		sort = `{ read -r header; echo "$header"; ` + sort + "; }"
	}
	return l.fed(sort) + " | " + command
}

// splits reports whether the input can be cut at any line, for several connections to share.
func (l loaders) splits() bool { return !l.wide && !l.gzip && !l.pipe && l.threads > 1 }

// fedInParts runs a command once for each thread, side by side. If one fails, the check finds its rows missing.
func (l loaders) fedInParts(command string) string {
	return fmt.Sprintf(`for part in $(seq %d); do split -n "l/$part/%[1]d" "$1" | %s & done; wait`, l.threads, command)
}

func (l loaders) sqlite(ctx context.Context) []harness.Peer {
	format := ""
	if l.wide {
		format = "--csv --skip 1 "
	}
	load := func(pragmas string) string {
		return shellLine(ctx, peer.SQLite, "-init", os.DevNull, "-bail", l.table.url.Path,
			pragmas+l.createSQL(l.table), ".import "+format+"/dev/stdin "+l.table.name)
	}
	// None of the recipes gives up the sync at the end, which the strategies have too.
	const largeCache = "PRAGMA cache_size=-1000000; "
	rows := []harness.Peer{l.recipe(ctx, "", []peer.Tool{peer.SQLite}, l.fed(load("")))}
	if l.keyed {
		rows = append(rows,
			l.recipe(ctx, "-cache", []peer.Tool{peer.SQLite}, l.fed(load(largeCache))),
			l.recipe(ctx, "-sorted", []peer.Tool{peer.SQLite, peer.Sort}, l.fedSorted(load(""))))
	}
	return rows
}

func (l loaders) mariaDB(ctx context.Context) []harness.Peer {
	if strings.Contains(l.table.about, "local_infile=OFF") {
		return []harness.Peer{{Name: peer.MariaDB.Name, Missing: "the server's local_infile is off"}}
	}
	create, load := l.createSQL(l.table), "LOAD DATA LOCAL INFILE '/dev/stdin' INTO TABLE "+l.table.quoted()+" CHARACTER SET utf8mb4"
	if l.wide {
		load += ` FIELDS TERMINATED BY ',' ENCLOSED BY '"' ESCAPED BY '' IGNORE 1 LINES`
	}
	load += " (" + l.dialect.QuoteList(l.columns()) + ")"
	client := func(statements ...string) string { return shellLine(ctx, peer.MariaDB, l.mariaDBArgs(statements)...) }
	const unchecked = "SET unique_checks=0, foreign_key_checks=0"

	rows := []harness.Peer{
		l.recipe(ctx, "", []peer.Tool{peer.MariaDB}, l.fed(client(create, load))),
		l.recipe(ctx, "-unchecked", []peer.Tool{peer.MariaDB}, l.fed(client(create, unchecked, load))),
	}
	if l.keyed {
		rows = append(rows, l.recipe(ctx, "-sorted", []peer.Tool{peer.MariaDB, peer.Sort}, l.fedSorted(client(create, unchecked, load))))
	} else if l.splits() {
		rows = append(rows, l.recipe(ctx, "-parallel", []peer.Tool{peer.MariaDB, peer.Split}, client(create), l.fedInParts(client(load))))
	}
	return rows
}

func (l loaders) mariaDBArgs(statements []string) []string {
	server := l.table.url.Server()
	query := server.Query()
	args := []string{
		"--no-defaults", "--local-infile", "--user=" + cmp.Or(query.Get("user"), server.User.Username()),
		"--database=" + strings.TrimPrefix(server.Path, "/"),
		"--execute=" + strings.Join(statements, "; "),
	}
	if socket := query.Get("socket"); socket != "" {
		args = append(args, "--protocol=socket", "--socket="+socket)
	} else {
		args = append(args, "--protocol=tcp", "--host="+cmp.Or(server.Hostname(), "127.0.0.1"), "--port="+cmp.Or(server.Port(), "3306"))
	}
	if mode := query.Get("tls"); slices.Contains([]string{"skip-verify", "preferred"}, mode) {
		args = append(args, "--ssl", "--skip-ssl-verify-server-cert")
	} else if mode != "" && mode != "false" {
		args = append(args, "--ssl", "--ssl-verify-server-cert")
	}
	return args
}

// postgres follows the manual's "Populating a Database": copy first, then build the index with plenty of memory.
func (l loaders) postgres(ctx context.Context) []harness.Peer {
	psql := func(statements ...string) string {
		args := []string{"--no-psqlrc", "--no-password", "--quiet", "--single-transaction", "--set=ON_ERROR_STOP=1", "--dbname=" + l.table.url.String()}
		for _, statement := range statements {
			args = append(args, "--command="+statement)
		}
		return "PGCLIENTENCODING=UTF8 " + shellLine(ctx, peer.Psql, args...)
	}
	copyRows := func(freeze bool) string {
		format := "text"
		if l.wide {
			format = "csv, header"
		}
		return fmt.Sprintf(`\copy %s (%s) from pstdin (format %s, freeze %t)`, l.table.quoted(), l.dialect.QuoteList(l.columns()), format, freeze)
	}
	create, addKey := l.createSQL(l.table), []string(nil)
	rows := []harness.Peer{l.recipe(ctx, "", []peer.Tool{peer.Psql}, l.fed(psql(create, copyRows(false))))}

	finish := ""
	if l.keyed {
		create = strings.Replace(create, " PRIMARY KEY", "", 1)
		addKey = []string{"SET LOCAL maintenance_work_mem='1GB'", "ALTER TABLE " + l.table.quoted() + " ADD PRIMARY KEY (code)"}
		finish = psql(addKey...)
	}
	if !l.numbered { // FREEZE needs a new table.
		rows = append(rows, l.recipe(ctx, "-freeze", []peer.Tool{peer.Psql}, l.fed(psql(append([]string{create, copyRows(true)}, addKey...)...))))
	}
	if l.splits() {
		rows = append(rows, l.recipe(ctx, "-parallel", []peer.Tool{peer.Psql, peer.Split}, psql(create), l.fedInParts(psql(copyRows(false))), finish))
	}
	parallelCopy := shellLine(ctx, peer.ParallelCopy, "--connection="+l.table.url.String(), "--table="+l.table.name,
		"--columns="+strings.Join(l.columns(), ","), fmt.Sprint("--workers=", l.threads), fmt.Sprint("--skip-header=", l.wide))
	return append(rows, l.recipe(ctx, "", []peer.Tool{peer.ParallelCopy, peer.Psql}, psql(create), l.fed(parallelCopy), finish))
}
