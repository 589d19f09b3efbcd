package export

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"log"
	"net/http"
	"time"

	"github.com/bulkbench/bulkbench/strategies/database/snapshot"
	"github.com/bulkbench/bulkbench/strategies/option"
)

// HandlerOptions say how to offer an export. The zero value is safe.
type HandlerOptions struct {
	Options
	// Public does away with the token, for a handler behind the application's own access control.
	Public bool
	// MaxExports bounds the downloads under way; further requests get status 503. Zero means 4.
	MaxExports int
	// StallTimeout ends a download whose client takes nothing for this long. Zero means 30 seconds.
	StallTimeout time.Duration
	// ErrorLog is told of failed downloads, and of each one's notices. Nil means the standard logger.
	ErrorLog *log.Logger
}

// Handler streams an export in answer to GET. A request can narrow and sort the source, never widen it:
//
//	token=T               the value of [Handler.Token]
//	columns=a,b           only these columns
//	sort=a:desc,b         in this order
//	OP.COLUMN=VALUE       only rows that pass this [Filter], as in ge.id=100
//	name=report.zip       the name of the download; report.xlsx gives one workbook
//
// A failure after the first byte panics with [http.ErrAbortHandler], so that the client sees a
// broken transfer. Middleware that recovers from panics must let that one through.
// Give its server [ConnState], or slow clients may be taken for stalled ones.
type Handler struct {
	src  Source
	opts HandlerOptions
	// offered lists the columns that a request may name, unless it may name all.
	offered []string
	token   string
	slots   chan struct{}
}

// Validate refuses options that no source could meet.
func (o HandlerOptions) Validate() error {
	return cmp.Or(o.Options.Validate(), option.NotNegative("MaxExports", o.MaxExports), option.NotNegative("StallTimeout", o.StallTimeout))
}

// NewHandler returns a handler for src, having checked that the database can be read as src asks.
func NewHandler(ctx context.Context, src Source, opts HandlerOptions) (*Handler, error) {
	err := opts.Validate()
	if err == nil {
		opts.Options, err = opts.withDefaults(src)
	}
	trial := &reader{src: src, opts: opts.Options}
	if err == nil {
		err = trial.read(ctx, fetchNothing, func(*snapshot.Batch) error { return nil })
	}
	if err != nil {
		return nil, err
	}
	opts.StallTimeout = cmp.Or(opts.StallTimeout, 30*time.Second)
	opts.ErrorLog = cmp.Or(opts.ErrorLog, log.Default())
	h := &Handler{src: src, opts: opts, slots: make(chan struct{}, cmp.Or(opts.MaxExports, 4))}
	if len(trial.selected) != len(trial.relation.Columns) || len(src.Columns) > 0 {
		h.offered = columnNames(trial.selected)
	}
	if !opts.Public {
		h.token = rand.Text()
	}
	return h, nil
}

// fetchNothing has the database check the statement.
func fetchNothing(_ context.Context, r *reader, emit emitter) error {
	none := r.all
	if none.verbatim != "" {
		none = statement{columns: "*", from: snapshot.Enclose(r.src.Query) + " AS q"}
	}
	none.limit = "0"
	return none.run(r.conn, emit)
}

// Token returns the random value that requests must give as their token parameter.
func (h *Handler) Token() string { return h.token }

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	switch {
	case !h.opts.Public && subtle.ConstantTimeCompare([]byte(r.URL.Query().Get("token")), []byte(h.token)) != 1:
		http.Error(w, "the token is missing or wrong", http.StatusForbidden)
		return
	case r.Method != http.MethodGet:
		w.Header().Set("Allow", http.MethodGet)
		http.Error(w, "use GET", http.StatusMethodNotAllowed)
		return
	case !r.ProtoAtLeast(1, 1):
		http.Error(w, "HTTP/1.0 cannot tell a broken download from a whole one; use HTTP/1.1, also in a proxy", http.StatusHTTPVersionNotSupported)
		return
	}
	src, opts, err := narrow(h.src, h.opts.Options, h.offered, r.URL.RawQuery)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	select {
	case h.slots <- struct{}{}:
		defer func() { <-h.slots }()
		h.send(r.Context(), w, src, opts)
	default:
		w.Header().Set("Retry-After", "5")
		http.Error(w, "too many exports are under way; try again shortly", http.StatusServiceUnavailable)
	}
}

func (h *Handler) send(ctx context.Context, w http.ResponseWriter, src Source, opts Options) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	body := newDownload(w, opts, h.opts.StallTimeout, func() {
		cancel(fmt.Errorf("the client took nothing for %v", h.opts.StallTimeout))
	})
	result, err := Write(ctx, body, src, opts)
	if err == nil {
		for _, notice := range result.Notices {
			h.opts.ErrorLog.Printf("download of %q: %v", downloadName(opts), notice)
		}
		if err = body.flush(); err == nil {
			return
		}
	}
	if errors.Is(err, ErrSelection) && !body.started {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	h.opts.ErrorLog.Printf("download of %q failed: %v", downloadName(opts), cmp.Or(context.Cause(ctx), err))
	if body.started {
		panic(http.ErrAbortHandler)
	}
	// The database's own words are not for the client.
	http.Error(w, "the export failed; the server's log says why", http.StatusInternalServerError)
}
