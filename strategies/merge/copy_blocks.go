// copy=blocks: read straight into the output's buffer, and write that when it is
// full. No byte is looked at, but each is copied twice: out of the kernel and back in.

package merge

import "bufio"

func copyBlocks(_ *merger, w *bufio.Writer) copier {
	return func(in *input, body span, lineEnd string) error {
		if _, err := w.ReadFrom(&bodyReader{in, body}); err != nil {
			return err
		}
		_, err := w.WriteString(lineEnd)
		return err
	}
}
