package topip

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/transform"

	"github.com/bulkbench/bulkbench/strategies/blocks"
	"github.com/bulkbench/bulkbench/strategies/records"
	"github.com/bulkbench/bulkbench/strategies/topip/internal/address"
)

// A batch is the addresses of a few thousand lines at most. Whoever receives one may overwrite it.
type batch struct {
	v4 []uint32
	v6 []address.Addr
}

// A sink takes batches. Calls overlap only if their workers differ.
type sink func(worker int, b *batch) error

// isPath reports whether a source is opened by name.
func isPath(source blocks.Source) bool { return source == blocks.File(source.Name) }

func seemsCompressed(source blocks.Source) bool {
	ext := filepath.Ext(source.Name)
	return ext == ".gz" || ext == ".zst"
}

// textSize guesses how much text the sources hold. What has no size counts as endless.
func textSize(sources []blocks.Source) (size int64) {
	const usualCompression = 8
	for _, source := range sources {
		info, err := os.Stat(source.Name)
		switch {
		case !isPath(source) || err != nil || !info.Mode().IsRegular():
			return math.MaxInt64
		case seemsCompressed(source):
			size += usualCompression * info.Size()
		default:
			size += info.Size()
		}
	}
	return size
}

// checkPaths finds a mistyped name now, rather than an hour into the job.
func (j *job) checkPaths() error {
	for _, source := range j.sources {
		if !isPath(source) {
			continue
		}
		if _, err := os.Stat(source.Name); err != nil {
			return err
		}
	}
	if j.TempDir == "" {
		return nil
	}
	file, err := j.dir.Create()
	file.Close()
	return err
}

// scan hands the addresses of all sources to do, and takes a new census of the lines.
func (j *job) scan(ctx context.Context, do sink) error {
	s := scan{job: j, do: do, readers: make([]*lineReader, j.plan.Workers)}
	var plain, compressed []int
	for i, source := range j.sources {
		if seemsCompressed(source) {
			compressed = append(compressed, i)
		} else {
			plain = append(plain, i)
		}
	}
	for _, i := range plain {
		if err := s.read(ctx, i, 0, j.plan.Workers, j.budget.reading); err != nil {
			return err
		}
	}
	// Only one core can decompress a file, so rotated logs are read side by side, in lanes of workers.
	lanes := max(min(len(compressed), j.plan.Workers, int(j.budget.reading/leastDecoder)), 1)
	width := j.plan.Workers / lanes
	err := j.plan.FanOut.Each(ctx, lanes, len(compressed), func(lane, i int) error {
		return s.read(ctx, compressed[i], lane*width, width, j.budget.reading/int64(lanes))
	})
	if err != nil {
		return err
	}
	j.lines = s.lines
	return j.checkCensus()
}

type scan struct {
	*job
	do      sink
	readers []*lineReader // by worker

	mu    sync.Mutex
	lines census
}

// read scans one source on the workers from first on, with so much memory for reading.
func (s *scan) read(ctx context.Context, index, first, workers int, memory int64) error {
	source := s.sources[index]
	source.MaxWindow = memory - decoderSize
	in, err := s.open(ctx, source)
	if err != nil {
		return explainWindow(err)
	}
	defer in.Close()

	plan, frame := s.plan, blocks.Lines
	plan.Workers = workers
	if s.Delimiter != 0 {
		// Each worker may hold a record, and one more is being put together.
		frame, plan.MaxRecord = records.Framer(s.Delimiter), int(min(memory/int64(workers+3), blocks.MaxRecord))
	} else {
		plan.Shorten = s.shorten
	}
	err = in.Scan(ctx, plan, frame, func(worker int, block *blocks.Block) error {
		worker += first
		if s.readers[worker] == nil {
			s.readers[worker] = newLineReader(s.job)
		}
		return s.readers[worker].read(block, func(b *batch) error { return s.do(worker, b) })
	})

	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.readers[first : first+workers] {
		if r != nil {
			s.lines.absorb(&r.lines, index)
		}
	}
	if errors.Is(err, blocks.ErrTooLong) && plan.MaxRecord < blocks.MaxRecord {
		return fmt.Errorf("%w; if it really is that long, raise --memory", err)
	}
	return explainWindow(err)
}

func (j *job) open(ctx context.Context, source blocks.Source) (*blocks.Input, error) {
	in, err := blocks.Open(ctx, source, j.Encoding)
	if err != nil {
		return nil, err
	}
	head, err := in.Peek(ctx, 64<<10)
	if err != nil {
		in.Close()
		return nil, err
	}
	if records.EndsLinesWithCR(head) {
		in.Filter(func(text io.Reader) io.Reader { return transform.NewReader(text, records.CRToLF(j.Delimiter)) })
	}
	return in, nil
}

// shorten lets lines be of any length. It leaves enough of one to suggest another field from.
func (j *job) shorten(unfinished []byte) []byte {
	if len(unfinished) <= sampleLength {
		return unfinished
	}
	return address.Shorten(unfinished, j.Field)
}

func explainWindow(err error) error {
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return fmt.Errorf("%w: %w; raise --memory, or pipe the file through zstd -dc --long=31", ErrMemory, err)
	}
	return err
}
