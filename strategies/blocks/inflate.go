package blocks

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"sync"

	klauspost "github.com/klauspost/compress/gzip"

	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/internal/inflate"
)

// Inflate is the axis of what decodes gzip: the standard library, a tuned copy
// of it in plain Go, or a loop in assembly. It matters only for such input.
var Inflate = axis.Of[*Inflater]{Name: "inflate", Values: []axis.Value[*Inflater]{
	{Name: "stdlib", Impl: &Inflater{New: func() GzipDecoder { return &gzipMembers{member: new(gzip.Reader)} }}},
	{Name: "klauspost", Impl: &Inflater{New: func() GzipDecoder { return &gzipMembers{member: new(klauspost.Reader)} }}},
	{Name: "asm", Impl: fastestInflater},
}}

var fastestInflater = &Inflater{New: func() GzipDecoder { return new(inflate.Reader) }}

// An Inflater is a value of the [Inflate] axis. It reuses the decoders that New makes.
type Inflater struct {
	New func() GzipDecoder

	idle sync.Pool
}

// A GzipDecoder reads all the members of a gzip file. Like gzip itself, it
// accepts the zeros with which tapes and block devices pad the last.
type GzipDecoder interface {
	io.Reader
	// Reset starts on another file.
	Reset(packed io.Reader)
}

func openGzip(packed *bufio.Reader, how decoding) (io.Reader, func(), error) {
	inflater := cmp.Or(how.inflater, fastestInflater)
	decoder, reused := inflater.idle.Get().(GzipDecoder)
	if !reused {
		decoder = inflater.New()
	}
	decoder.Reset(packed)
	return decoder, func() { inflater.idle.Put(decoder) }, nil
}

// gzipMembers makes a [GzipDecoder] of a reader that would take padding for a bad header.
type gzipMembers struct {
	member interface {
		io.Reader
		Reset(io.Reader) error
		Multistream(bool)
	}
	packed   *bufio.Reader
	inMember bool
}

func (g *gzipMembers) Reset(packed io.Reader) { g.packed, g.inMember = bufio.NewReader(packed), false }

func (g *gzipMembers) Read(p []byte) (int, error) {
	if !g.inMember {
		if err := g.nextMember(); err != nil {
			return 0, err
		}
	}
	n, err := g.member.Read(p)
	if g.inMember = !errors.Is(err, io.EOF); !g.inMember {
		err = nil
	}
	return n, err
}

// nextMember returns [io.EOF] if there is none.
func (g *gzipMembers) nextMember() error {
	next, err := g.packed.Peek(1)
	if err != nil {
		return err
	}
	if next[0] == 0 {
		return g.skipPadding()
	}
	err = g.member.Reset(g.packed)
	g.member.Multistream(false)
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (g *gzipMembers) skipPadding() error {
	for {
		if c, err := g.packed.ReadByte(); err != nil {
			return err
		} else if c != 0 {
			return gzip.ErrHeader
		}
	}
}
