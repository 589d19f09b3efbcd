package export

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/bulkbench/bulkbench/strategies/internal/xlsx"
)

// ConnState is for the field of that name in an [http.Server], and lets a [Handler] see that a slow client
// is still reading. Otherwise the kernel holds megabytes, and takes no more until a third of them are gone.
func ConnState(conn net.Conn, state http.ConnState) {
	if state != http.StateNew {
		return
	}
	if secure, ok := conn.(*tls.Conn); ok {
		conn = secure.NetConn()
	}
	if tcp, ok := conn.(*net.TCPConn); ok {
		limitUnsent(tcp)
	}
}

// download is a response body that commits to success only with its first byte, and that notices
// a client who has stopped reading.
type download struct {
	w       http.ResponseWriter
	control *http.ResponseController
	opts    Options
	timeout time.Duration
	stalled func()
	started bool
}

func newDownload(w http.ResponseWriter, opts Options, timeout time.Duration, stalled func()) *download {
	return &download{w: w, control: http.NewResponseController(w), opts: opts, timeout: timeout, stalled: stalled}
}

func (d *download) Write(data []byte) (written int, err error) {
	if !d.started {
		d.started = true
		mediaType := "application/zip"
		if d.opts.Workbook {
			mediaType = xlsx.MediaType
		}
		d.w.Header().Set("Content-Type", mediaType)
		d.w.Header().Set("Content-Disposition", attachment(downloadName(d.opts)))
		d.w.Header().Set("X-Content-Type-Options", "nosniff")
	}
	// In small pieces, a slow client is not taken for one that has stopped.
	for piece := range slices.Chunk(data, 64<<10) {
		err := d.inTime(func() error {
			n, err := d.w.Write(piece)
			written += n
			return err
		})
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

// flush sends the last bytes while the timeout still applies.
func (d *download) flush() error {
	return d.inTime(func() error {
		if flusher, ok := d.w.(http.Flusher); ok {
			flusher.Flush()
		}
		return nil
	})
}

// inTime frees the query through stalled even if middleware hides the connection's deadline.
func (d *download) inTime(write func() error) error {
	fired := make(chan struct{})
	timer := time.AfterFunc(d.timeout, func() {
		defer close(fired)
		d.stalled()
		_ = d.control.SetWriteDeadline(time.Now())
	})
	err := write()
	if !timer.Stop() {
		<-fired
	}
	return err
}

func downloadName(opts Options) string {
	if opts.Workbook {
		return opts.Name + ".xlsx"
	}
	return opts.Name + ".zip"
}

// attachment gives the name in plain ASCII for old clients, and then in full, as RFC 6266 advises.
func attachment(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r > '~' || r == '%' {
			return '_'
		}
		return r
	}, name)
	return fmt.Sprintf(`attachment; filename=%q; filename*=UTF-8''%s`, plain, strings.ReplaceAll(url.QueryEscape(name), "+", "%20"))
}
