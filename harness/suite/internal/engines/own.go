package engines

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/bulkbench/bulkbench/harness"
	"github.com/bulkbench/bulkbench/harness/cases"
	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/harness/peer"
	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
)

// OwnPeers makes the peers of [cases.OwnFiles] from a function that may find no query for the user's files.
// The engines then stand in the table with that reason.
func OwnPeers(enter func(context.Context, *harness.Workload, harness.Params) ([]harness.Peer, error)) cases.Peers {
	return func(ctx context.Context, w *harness.Workload, p harness.Params) []harness.Peer {
		peers, err := enter(ctx, w, p)
		if err != nil {
			reason := fmt.Sprintf("no query is known for this input: %v; enter your own with --cmd", err)
			return []harness.Peer{{Name: peer.DuckDB.Name, Missing: reason}, {Name: peer.Polars.Name, Missing: reason}}
		}
		return peers
	}
}

// OwnInput lists the user's files. It fails if the request has a flag that is not among those followed.
func OwnInput(ctx context.Context, r harness.Request, p harness.Params, list blocks.ListOptions, followed ...string) (Input, error) {
	in := Input{Params: p, Own: true}
	for _, flag := range slices.Sorted(maps.Keys(cases.Flags(r))) {
		if !slices.Contains(followed, flag) {
			return in, fmt.Errorf("it has --%s", flag)
		}
	}
	files, err := blocks.ListInputs(blocks.Files(r.Inputs...), list)
	if err != nil {
		return in, err
	}
	for i := range files.Len() {
		folder, name := files.Split(i)
		path := folder + name
		if !files.IsFile(i) || !enginesCanRead(ctx, path) {
			return in, errors.New("it is not all UTF-8 text, plain or in .gz or .zst files")
		}
		in.Paths = append(in.Paths, path)
	}
	return in, nil
}

func enginesCanRead(ctx context.Context, path string) bool {
	if extension := filepath.Ext(path); extension == ".gz" || extension == ".zst" {
		return true
	}
	in, err := blocks.Open(ctx, blocks.File(path), "")
	if err != nil {
		return false
	}
	defer in.Close()
	plain, _, _ := in.File()
	return plain != nil
}

// OwnTable is the user's CSV files. The queries know its columns as c1, c2 and so on.
type OwnTable struct {
	Table
	names []string
}

// NewOwnTable settles the files' form as the strategies do. wanted lists names that the header may hold,
// and followed those of the task's own flags that its queries follow.
func NewOwnTable(ctx context.Context, r harness.Request, p harness.Params, wanted []string, followed ...string) (*OwnTable, error) {
	in, err := OwnInput(ctx, r, p, records.Format{}.ListOptions(), append(followed, "header", "no-header", "delimiter", "skip")...)
	if err != nil {
		return nil, err
	}
	flags := cases.Flags(r)
	format := records.Format{Header: flags.On("header"), NoHeader: flags.On("no-header"), Skip: flags.Number("skip")}
	_ = (*command.Character)(&format.Delimiter).Set(flags.Text("delimiter")) // It fails only if the flag was not given.
	var first *OwnTable
	for _, path := range in.Paths {
		t, err := settle(ctx, path, format, wanted)
		switch {
		case err != nil:
			return nil, err
		case first == nil:
			first, t.Input = t, in
		case t.Delimiter != first.Delimiter || t.Skip != first.Skip || !slices.Equal(t.names, first.names):
			return nil, errors.New("its files differ in form")
		}
		first.Quotes = first.Quotes || t.Quotes
	}
	return first, nil
}

func settle(ctx context.Context, path string, format records.Format, wanted []string) (*OwnTable, error) {
	reader, err := records.Open(ctx, blocks.File(path), format, wanted...)
	if err != nil {
		return nil, errors.New("its form could not be settled") // The strategies tell why.
	}
	defer reader.Close()
	if reader.LineEnd == "\r" || reader.Titles > 0 || reader.SpareField {
		return nil, errors.New("it has a title, a spare field after each row, or lines that end in CR alone")
	}
	t := &OwnTable{Table{Delimiter: reader.Delimiter, Header: reader.Names != nil, Skip: format.Skip}, reader.Names}
	if !t.Header {
		t.names = make([]string, reader.Fields) // Only positions find a column.
	}
	for i := range reader.Fields {
		t.Columns = append(t.Columns, Column{Name: fmt.Sprint("c", i+1)})
	}
	t.Quotes, err = hasQuotes(ctx, path)
	return t, err
}

// hasQuotes reads the whole file, since the engines are quicker if they may ignore quotes.
func hasQuotes(ctx context.Context, path string) (bool, error) {
	in, err := blocks.Open(ctx, blocks.File(path), "")
	if err != nil {
		return false, err
	}
	defer in.Close()
	var found atomic.Bool
	err = in.Scan(ctx, blocks.Plan{}, blocks.Lines, func(_ int, b *blocks.Block) error {
		if bytes.IndexByte(b.Data, '"') >= 0 {
			found.Store(true)
		}
		return nil
	})
	return found.Load(), err
}

// Use finds a column by its name or position, and has the engines read it.
// One that is used both as text and as a number stays text.
func (t *OwnTable) Use(name string, as Type) (*Column, error) {
	i, err := records.FindColumn(t.names, records.Field{Name: name})
	if err != nil {
		return nil, fmt.Errorf("it has no column %q", name)
	}
	if t.Columns[i].Type != Text {
		t.Columns[i].Type = as
	}
	return &t.Columns[i], nil
}
