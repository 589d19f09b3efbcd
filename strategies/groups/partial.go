package groups

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/bulkbench/bulkbench/strategies/groups/internal/partition"
	"github.com/bulkbench/bulkbench/strategies/internal/vector"
)

// ErrDamaged matches the error of a partial result that is cut short or changed.
var ErrDamaged = errors.New("the partial result is damaged")

// A partial result is a series of chunks, of which the last is empty. Each has its length
// and its CRC-32, as little-endian words, and then groups laid out as in a partition.
const (
	chunkHeader = 8
	chunkSize   = 8 << 10
)

// WritePartial ends the adding, and writes the groups for [Grouper.MergePartial]. Given several writers, it
// splits the groups among them by a hash that is the same in every process, so that each share can be merged apart.
func (g *Grouper[S]) WritePartial(ctx context.Context, shares ...io.Writer) error {
	var writing sync.Mutex
	writeChunk := func(share int, groups []byte) error {
		writing.Lock()
		defer writing.Unlock()
		header := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, uint32(len(groups))), crc32.ChecksumIEEE(groups))
		_, err := shares[share].Write(append(header, groups...))
		return err
	}
	unwritten := make([][]byte, len(g.workers)*len(shares))
	err := g.eachShard(ctx, func(worker int, s *Shard) error {
		return s.encode(func(keys, states Fields, n int) error {
			for i := range n {
				key, state := keys.Text(i), states.Text(i)
				share := partition.Pick(crc32.ChecksumIEEE(key), len(shares))
				chunk := &unwritten[worker*len(shares)+share]
				if *chunk = appendGroup(*chunk, key, state); len(*chunk) < chunkSize {
					continue
				}
				if err := writeChunk(share, *chunk); err != nil {
					return err
				}
				*chunk = make([]byte, 0, chunkSize+chunkSize/8)
			}
			return nil
		})
	})
	for i, chunk := range unwritten {
		if err == nil && len(chunk) > 0 {
			err = writeChunk(i%len(shares), chunk)
		}
	}
	for share := 0; share < len(shares) && err == nil; share++ {
		err = writeChunk(share, nil)
	}
	return err
}

// MergePartial adds the groups that groupers with the same kind of state wrote. It reads the
// shares on the grouper's workers, so it must not overlap with any other call.
func (g *Grouper[S]) MergePartial(ctx context.Context, shares ...io.Reader) error {
	return g.inParallel(ctx, len(shares), func(worker, share int) error {
		w, err := g.out.writer(worker)
		var chunk bytes.Buffer
		for groups := new(decoder); err == nil && ctx.Err() == nil; {
			if err = readChunk(&chunk, shares[share]); err != nil || chunk.Len() == 0 {
				break
			}
			err = groups.decode(chunk.Bytes(), w.write)
		}
		return err
	})
}

func readChunk(chunk *bytes.Buffer, share io.Reader) error {
	var header [chunkHeader]byte
	chunk.Reset()
	_, err := io.ReadFull(share, header[:])
	if err == nil {
		_, err = io.CopyN(chunk, share, int64(binary.LittleEndian.Uint32(header[:])))
	}
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%w: it is cut short", ErrDamaged)
	case err == nil && crc32.ChecksumIEEE(chunk.Bytes()) != binary.LittleEndian.Uint32(header[4:]):
		return fmt.Errorf("%w: a checksum does not match", ErrDamaged)
	}
	chunk.Grow(vector.Width)
	return err
}
