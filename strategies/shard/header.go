package shard

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// ErrOtherJob matches the error of a partial result that was made from other inputs or options.
var ErrOtherJob = errors.New("belongs to another job")

// A header says what a partial result covers. Its fields are part of the stored format.
type header struct {
	Label Label
	Shard Shard
	// Through is the index of the last shard that it covers. That is its own, unless combining had to join it to its neighbours.
	Through int
	// Digest stands for all of the job's inputs, and Inputs lists those that this shard read.
	Digest string
	Inputs inputs
	// It covers the records between two cuts. EndLine is the number of the line at To.
	From, To cut
	EndLine  int64
	// Failed says that the scan met a fault in the input, and that there are no frames.
	Failed bool
	// Lines is set if it is a share of the groups of all shards, and not a part of the input.
	Lines firstLines

	Started, Finished time.Time
	Frames            [1 + Shares][]frame

	store string
}

// of returns h for a part that has been scanned.
func (h header) of(p *Part) header {
	h.Digest, h.From, h.To, h.EndLine = p.inputs.digest(), p.from, p.to, p.endLine
	h.Inputs = p.inputs[p.from.Input:min(p.to.Input+1, len(p.inputs))]
	return h
}

func (h header) name() string { return strings.TrimSuffix(h.store, "/") + "/" + h.Shard.fileName() }

// check refuses a partial result of other options, or of other inputs than there are now.
func (h header) check(label Label, all inputs) error {
	describe := func(l Label) string { return strings.Join(append([]string{l.Task}, l.Options...), " ") }
	switch {
	case h.Label.Task != label.Task || !slices.Equal(h.Label.Options, label.Options):
		return fmt.Errorf("%s %w: it was made by '%s', not by '%s'; run that shard again", h.name(), ErrOtherJob, describe(h.Label), describe(label))
	case h.Digest != all.digest():
		return fmt.Errorf("%s %w: its inputs had other names, sizes or times; run the shards again", h.name(), ErrOtherJob)
	}
	return nil
}

// changedInput returns an error that names an input of this shard, if one is no longer as it was.
func (h header) changedInput(now map[string]input) error {
	for _, then := range h.Inputs {
		switch in, listed := now[then.Name]; {
		case !listed:
			return fmt.Errorf("%s %w: it read %s, which is not among the inputs; run the shards again", h.name(), ErrOtherJob, then.Name)
		case in.Size != then.Size || in.Version != then.Version:
			return fmt.Errorf("%s %w: %s has changed since it was read; run the shards again", h.name(), ErrOtherJob, then.Name)
		}
	}
	return nil
}
