package merge

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/merge/internal/tree"
	"github.com/bulkbench/bulkbench/strategies/option"
	"github.com/bulkbench/bulkbench/strategies/outfile"
)

// Partial is the outcome of merging some of a tree's devices, for package shard.
type Partial struct {
	outcome Outcome
	// folders and outputs list all the tree's devices.
	folders, outputs []string
}

// Outcome is what the shards of a tree have done. Partial results store it as a gob.
type Outcome struct {
	Summary Summary
	// Remarks lists the devices that failed or have notices, in the order of the tree.
	Remarks []Remark
}

// A Remark is what there is to say about a device.
type Remark struct {
	Folder string
	// Failure is nil if the device was merged.
	Failure *option.Message
	Notices []option.Message
}

// Remark returns what there is to say about the device.
func (d Device) Remark() Remark {
	r := Remark{Folder: d.Folder, Notices: d.Notices}
	if d.Err != nil {
		r.Failure = new(option.Messagef("%w", d.Err))
	}
	return r
}

// ScanEach is [Each] for the devices that choose picks, by their folders and by versions that change with their files.
// A device's failure is part of the outcome. So that a shard can be repeated, an output that
// already holds exactly what would be written counts as merged.
func ScanEach(ctx context.Context, root, outDir string, opts Options, choose func(folders, versions []string) (from, to int, err error)) (*Partial, error) {
	m, t, err := openTree(root, outDir, opts)
	if err != nil {
		return nil, err
	}
	defer m.close()
	var folders, outputs, versions []string
	for device := range t.Devices(ctx) {
		folders, outputs, versions = append(folders, device.Folder), append(outputs, device.Output), append(versions, versionOf(device.Inputs))
	}
	if ctx.Err() != nil || len(folders) == 0 {
		return nil, noDevices(ctx, root)
	}
	from, to, err := choose(folders, versions)
	if err != nil {
		return nil, err
	}
	places := map[string]int{}
	for i, folder := range folders[from:to] {
		places[folder] = i
	}
	chosen := func(yield func(tree.Device) bool) {
		left := len(places)
		for device := range t.Devices(ctx) {
			if _, ok := places[device.Folder]; left == 0 || ok && !yield(device) {
				return
			} else if ok {
				left--
			}
		}
	}
	var o Outcome
	m.repeatable = true
	tally, err := m.each(ctx, chosen, func(d Device) {
		if d.Err != nil || len(d.Notices) > 0 {
			o.Remarks = append(o.Remarks, d.Remark())
		}
	})
	if o.Summary = tally.Summary; err == nil && o.Summary.Devices() != len(places) {
		err = fmt.Errorf("devices under %s vanished while they were merged; run again once nothing is changing it", root)
	}
	if err != nil {
		return nil, err
	}
	slices.SortFunc(o.Remarks, func(a, b Remark) int { return places[a.Folder] - places[b.Folder] })
	return &Partial{o, folders, outputs}, nil
}

func versionOf(inputs *blocks.List) string {
	hash := fnv.New64a()
	for i := 0; inputs != nil && i < inputs.Len(); i++ {
		folder, name := inputs.Split(i)
		fmt.Fprintf(hash, "%q", name)
		// A member of a zip archive goes by the archive, the nearest thing above it that exists.
		path := folder + name
		info, err := os.Stat(path)
		for ; err != nil && !inputs.IsFile(i) && filepath.Dir(path) != path; info, err = os.Stat(path) {
			path = filepath.Dir(path)
		}
		if err == nil {
			fmt.Fprintln(hash, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum64())
}

// Write saves the partial result. It has no groups, so the shares stay empty.
func (p *Partial) Write(_ context.Context, summary io.Writer, _ []io.Writer, _ bool) error {
	o := p.outcome
	o.Summary.Strategy = "" // Shards may differ in it.
	return gob.NewEncoder(summary).Encode(o)
}

// Merge adds what Write saved of later devices.
func (p *Partial) Merge(_ context.Context, summary io.Reader, _ []io.Reader) error {
	if summary == nil {
		return nil
	}
	var later Outcome
	err := gob.NewDecoder(summary).Decode(&later)
	p.outcome.Summary.add(later.Summary)
	p.outcome.Remarks = append(p.outcome.Remarks, later.Remarks...)
	return err
}

// Result returns the outcome of all shards, provided that their outputs are still there.
func (p *Partial) Result(context.Context, func(int64) int64) (Outcome, error) {
	failed := map[string]bool{}
	for _, remark := range p.outcome.Remarks {
		failed[remark.Folder] = remark.Failure != nil
	}
	for i, output := range p.outputs {
		if _, err := os.Stat(output); err != nil && !failed[p.folders[i]] {
			return Outcome{}, fmt.Errorf("an output has gone since its shard ran: %w; remove the partial results, and run the shards again", err)
		}
	}
	return p.outcome, nil
}

// Close has nothing to release.
func (*Partial) Close() {}

// confirm merges the inputs again, and compares that with the output that exists.
func (m *merger) confirm(ctx context.Context, d tree.Device, share int, exists error) (Result, error) {
	file, err := os.Open(d.Output)
	if err != nil {
		return Result{}, exists
	}
	defer file.Close()
	result, err := m.merge(ctx, d.Inputs, &output{writer: &comparer{file: file}}, share)
	if info, statErr := file.Stat(); errors.Is(err, outfile.ErrExists) || err == nil && (statErr != nil || info.Size() != result.Bytes) {
		return Result{}, exists
	}
	return result, err
}

// A comparer fails with [outfile.ErrExists] once it is given other bytes than its file holds.
type comparer struct {
	file *os.File
	held []byte
}

func (c *comparer) Write(p []byte) (int, error) {
	c.held = slices.Grow(c.held[:0], len(p))[:len(p)]
	if _, err := io.ReadFull(c.file, c.held); err != nil || !bytes.Equal(c.held, p) {
		return 0, outfile.ErrExists
	}
	return len(p), nil
}
