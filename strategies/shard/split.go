package shard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/bits"

	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// A Part is what one scan is to read of a job's inputs.
type Part struct {
	ctx    context.Context
	choose func(inputs) (from, to cut, err error)
	// line is the number to give the first line, if that lies inside a file. endLine is that of the line after the last.
	line, endLine int64

	inputs   inputs
	from, to cut
	chosen   bool
}

// Of returns source narrowed to the part. It still lists all inputs, so they have the same order and form in every shard.
// A nil part is the whole input.
func (p *Part) Of(source blocks.Source) blocks.Source {
	if p == nil {
		return source
	}
	return source.Select(func(list *blocks.List) error {
		all := make(inputs, list.Len())
		for i := range all {
			source := list.At(i)
			if !list.Reopens(i) {
				return fmt.Errorf("%s can be read only once, so it cannot be split into shards; save it to a file first", source.Name)
			}
			size, version, err := source.Stat()
			if err != nil {
				return err
			}
			all[i] = input{Name: source.Name, Size: size, Version: version}
			if !list.Compressed(i) {
				all[i].source = &source
			}
		}
		if err := p.settle(all); err != nil {
			return err
		}
		list.Narrow(blocks.Selection{
			First: p.from.Input, Start: p.from.Offset, Last: p.to.Input, End: p.to.Offset, Line: p.line, EndLine: &p.endLine,
		})
		return nil
	})
}

// Choose is for a task that splits by whole items of about equal size, such as folders. The part is names[from:to].
// An item's version changes whenever its content does.
func (p *Part) Choose(names, versions []string) (from, to int, err error) {
	if p == nil {
		return 0, len(names), nil
	}
	all := make(inputs, len(names))
	for i := range all {
		all[i] = input{Name: names[i], Version: versions[i]}
	}
	err = p.settle(all)
	return p.from.Input, p.to.Input, err
}

func (p *Part) settle(all inputs) (err error) {
	p.inputs = all
	p.from, p.to, err = p.choose(all)
	p.chosen = err == nil
	return err
}

// An input is a file or other item, as a partial result remembers it.
type input struct {
	Name    string
	Size    int64
	Version string
	// source is set if it may be cut.
	source *blocks.Source
}

// weight stands for the time that an input takes. Even an empty one has some, so that a shard gets it.
func (in input) weight() int64 {
	const ofCompressedByte = 16
	if in.source == nil {
		return 1 + ofCompressedByte*in.Size
	}
	return 1 + in.Size
}

type inputs []input

func (all inputs) digest() string {
	hash := sha256.New()
	for _, in := range all {
		fmt.Fprintf(hash, "%q %d %q\n", in.Name, in.Size, in.Version)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// A cut is a place between two records, or so it is guessed.
type cut struct {
	Input  int
	Offset int64
}

func (c cut) compare(other cut) int {
	return cmp.Or(cmp.Compare(c.Input, other.Input), cmp.Compare(c.Offset, other.Offset))
}

// between returns the cuts after two of count shards.
func (all inputs) between(ctx context.Context, first, last, count int) (from, to cut, err error) {
	if from, err = all.cutAfter(ctx, first, count); err != nil {
		return from, to, err
	}
	to, err = all.cutAfter(ctx, last, count)
	return from, later(from, to), err
}

func later(a, b cut) cut {
	if a.compare(b) > 0 {
		return a
	}
	return b
}

// cutAfter returns where the first n of count shards end. Every process finds the same place.
func (all inputs) cutAfter(ctx context.Context, n, count int) (cut, error) {
	var total int64
	for _, in := range all {
		total += in.weight()
	}
	high, low := bits.Mul64(uint64(total), uint64(n))
	quotient, _ := bits.Div64(high, low, uint64(count))
	offset := int64(quotient)
	for i, in := range all {
		switch weight := in.weight(); {
		case offset == 0, in.source == nil && offset <= weight/2:
			return cut{Input: i}, nil
		case in.source != nil && offset < weight:
			start, err := recordStart(ctx, *in.source, offset, in.Size)
			if start >= in.Size {
				return cut{Input: i + 1}, err
			}
			return cut{i, start}, err
		default:
			offset = max(offset-weight, 0)
		}
	}
	return cut{Input: len(all)}, nil
}
