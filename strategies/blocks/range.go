package blocks

import (
	"bufio"
	"errors"
	"fmt"
	"io"
)

// enterRange narrows the input to the range of its source, once the header has been consumed.
func (in *Input) enterRange() error {
	wanted := in.span
	if in.span = nil; wanted == nil {
		return nil
	}
	if in.file == nil {
		if wanted.start > 0 || wanted.end <= 0 {
			in.ahead, in.ended = nil, true
		}
		return nil
	}
	start, startErr := in.lineStart(wanted.start)
	end, endErr := in.lineStart(max(wanted.start, wanted.end))
	switch in.endLine = wanted.endLine; {
	case start == in.offset:
	case wanted.line != 0:
		in.line = wanted.line
	default:
		// Counting the lines above would mean reading them.
		in.Name, in.line = fmt.Sprintf("%s from byte %d", in.Name, start), 1
	}
	in.afterRange = in.end - end
	in.narrow(start, end)
	return errors.Join(startErr, endErr)
}

// lineStart returns the start of the first unconsumed line at or after offset, or else the end.
func (in *Input) lineStart(offset int64) (int64, error) {
	if offset <= in.offset || offset >= in.end {
		return min(max(offset, in.offset), in.end), nil
	}
	offset--
	text := bufio.NewReader(io.NewSectionReader(in.file, offset, in.end-offset))
	for {
		part, err := text.ReadSlice('\n')
		switch offset += int64(len(part)); {
		case err == nil || errors.Is(err, io.EOF):
			return offset, nil
		case !errors.Is(err, bufio.ErrBufferFull):
			return offset, in.readError(err)
		}
	}
}

// KeepWhole says that the input cannot be read from the middle. Like a compressed one, it then falls whole to the range that holds offset zero.
func (in *Input) KeepWhole() {
	if in.span != nil {
		in.Filter(func(text io.Reader) io.Reader { return text })
	}
}

// AfterRange returns up to n of the bytes that follow the range that was scanned.
func (in *Input) AfterRange(n int) []byte {
	if in.afterRange == 0 {
		return nil
	}
	text := make([]byte, min(int64(n), in.afterRange))
	n, _ = in.file.ReadAt(text, in.end) // The scan of the next range reports the error.
	return text[:n]
}
