package groups

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// ErrDamaged matches the error of a partial result that is cut short or changed.
var ErrDamaged = errors.New("the partial result is damaged")

// A partial result is a series of chunks, of which the last is empty.
type chunk struct {
	// Groups are laid out as in a partition.
	Groups   []byte
	Checksum uint32
}

// WritePartial ends the adding, and writes the groups for [Grouper.MergePartial]. Given several writers, it
// splits the groups among them by a hash that is the same in every process, so that each share can be merged apart.
func (g *Grouper[S]) WritePartial(ctx context.Context, shares ...io.Writer) error {
	encoders := make([]*gob.Encoder, len(shares))
	for i, w := range shares {
		encoders[i] = gob.NewEncoder(w)
	}
	var writing sync.Mutex
	err := g.eachShard(ctx, func(_ int, s *Shard) error {
		return s.encode(func(keys, states Fields, n int) error {
			encoded := make([][]byte, len(shares))
			for i := range n {
				key, state := keys.Text(i), states.Text(i)
				to := &encoded[partition.Pick(crc32.ChecksumIEEE(key), len(shares))]
				*to = append(append(appendLengths(*to, key, state), key...), state...)
			}
			writing.Lock()
			defer writing.Unlock()
			for i, groups := range encoded {
				if len(groups) == 0 {
					continue
				}
				if err := encoders[i].Encode(chunk{groups, crc32.ChecksumIEEE(groups)}); err != nil {
					return err
				}
			}
			return nil
		})
	})
	for i := 0; i < len(encoders) && err == nil; i++ {
		err = encoders[i].Encode(chunk{})
	}
	return err
}

// MergePartial adds the groups that a grouper with the same kind of state wrote. It may be called wherever [Grouper.Add] may.
func (g *Grouper[S]) MergePartial(ctx context.Context, worker int, partial io.Reader) error {
	w, err := g.out.writer(worker)
	if err != nil {
		return err
	}
	chunks, groups := gob.NewDecoder(partial), new(decoder)
	for ctx.Err() == nil {
		var c chunk
		if err := chunks.Decode(&c); err != nil {
			return fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		if crc32.ChecksumIEEE(c.Groups) != c.Checksum {
			return fmt.Errorf("%w: a checksum does not match", ErrDamaged)
		}
		if len(c.Groups) == 0 {
			return nil
		}
		if err := groups.decode(slices.Grow(c.Groups, vector.Width), w.write); err != nil {
			return err
		}
	}
	return ctx.Err()
}
