package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkbench/bulkbench/harness/command"
	"github.com/bulkbench/bulkbench/strategies/export"
	"github.com/bulkbench/bulkbench/strategies/option"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve --db URL (--table NAME | --query SQL)",
		Short: "Offer a table as a streamed Excel download",
		Long: `Offer a table as a streamed download of Excel files in a zip, on this machine only.
It prints an address with a random token. Add any of these to that address:

  &columns=a,b        only these columns
  &sort=a:desc,b      in this order
  &eq.city=Paris      only these rows; also ne, lt, le, gt, ge, contains, and null.city=true
  &name=report.zip    the name of the download; report.xlsx gives one workbook`,
		Example: `  bench serve --db app.db --table logins
  curl --fail -o recent.zip 'ADDRESS&sort=id:desc&ge.logged_in_at=2025-01-31'`,
		Args: cobra.NoArgs,
	}
	var opts export.HandlerOptions
	settings := exportFlags(cmd)
	flags := cmd.Flags()
	port := flags.Uint16("port", 0, "listen on port `N` of 127.0.0.1 (default: any free one)")
	strategy := flags.String("strategy", "", "strategy `NAME` from 'bench list export'")
	workers := flags.Int("workers", 0, "use `N` workers for each download (default: one per core)")
	flags.IntVar(&opts.MaxExports, "max-exports", 4, "refuse a download while `N` are under way")
	flags.DurationVar(&opts.StallTimeout, "stall-timeout", 30*time.Second, "drop a client that takes nothing for `TIME`")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		src, shared, err := settings()
		if err != nil {
			return err
		}
		if *workers < 0 || opts.MaxExports < 1 || opts.StallTimeout <= 0 {
			return command.Usagef("--workers, --max-exports and --stall-timeout must be above zero")
		}
		opts.Options = shared
		opts.Strategy, opts.Workers = *strategy, *workers
		opts.ErrorLog = log.New(cmd.ErrOrStderr(), "bench: ", 0)
		opts.Waiting = func(what option.Message) { opts.ErrorLog.Print(what) }
		return serve(cmd.Context(), cmd.OutOrStdout(), int(*port), src, opts)
	}
	return cmd
}

// serve runs until ctx ends, which also breaks off the downloads under way.
func serve(ctx context.Context, stdout io.Writer, port int, src export.Source, opts export.HandlerOptions) error {
	handler, err := export.NewHandler(ctx, src, opts)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return err
	}
	server := &http.Server{
		Handler:           handler,
		ErrorLog:          opts.ErrorLog,
		BaseContext:       func(net.Listener) context.Context { return ctx },
		ConnState:         export.ConnState,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       time.Minute,
	}
	defer server.Close()
	fmt.Fprintf(stdout, "http://%s/?token=%s\n", listener.Addr(), handler.Token())

	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// The handlers need a moment to cancel their queries.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := server.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return nil
}
