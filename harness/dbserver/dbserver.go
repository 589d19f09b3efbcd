// Package dbserver runs throwaway PostgreSQL, PgBouncer, MariaDB and MySQL
// servers. Each lives in a private temporary folder, listens on a Unix socket
// only, and goes away with this process, however that ends.
package dbserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bulkbench/bulkbench/strategies/database"
	"github.com/bulkbench/bulkbench/strategies/database/connect"
)

// Server is a running server with one empty database. No user needs a password.
type Server struct {
	// URL names that database, for an administrator.
	URL database.URL

	recipe    recipe
	sandbox   *sandbox
	processes []*process
}

// recipe is how one kind of server is set up in a folder.
type recipe struct {
	initialize, serve []string
	// stopSignal ends the server at once, without leaving anything outside its folder.
	stopSignal string
	// adminURL and userURL name a database for the administrator and for the ordinary user.
	adminURL, userURL func(name string) string
	// builtin is a database that exists from the start.
	builtin string
	// createUser adds the ordinary user, and createDatabase a database that is theirs.
	createUser     string
	createDatabase func(name string) []string
}

// Start starts the first of a dialect's [Kinds], with its stock settings.
func Start(ctx context.Context, dialect database.Dialect) (*Server, error) {
	return Kinds(dialect)[0].Start(ctx)
}

// Start starts a server. A setting is NAME=VALUE, as in the database's configuration file.
// The context bounds only the start.
func (k Kind) Start(ctx context.Context, settings ...string) (*Server, error) {
	if err := k.Installed(); err != nil {
		return nil, err
	}
	box, err := newSandbox(k == Postgres || k == PgBouncer)
	if err != nil {
		return nil, err
	}
	s := &Server{sandbox: box}
	if err := s.start(ctx, k, settings); err != nil {
		err = fmt.Errorf("starting %s: %w%s", k, err, box.logTail())
		s.Stop()
		return nil, err
	}
	return s, nil
}

func (s *Server) start(ctx context.Context, kind Kind, settings []string) (err error) {
	if kind == Postgres || kind == PgBouncer {
		s.recipe, err = postgresRecipe(s.sandbox.dir, settings)
	} else {
		s.recipe, err = mysqlRecipe(ctx, kind, s.sandbox.dir, settings)
	}
	if err != nil {
		return err
	}
	initializer, err := s.launch(s.recipe.initialize, s.recipe.stopSignal)
	if err != nil {
		return err
	}
	if err := initializer.wait(ctx); err != nil {
		return err
	}
	builtin := s.recipe.builtin
	if err := s.serve(ctx, s.recipe.serve, s.recipe.stopSignal, s.recipe.adminURL(builtin), s.recipe.createUser); err != nil {
		return err
	}
	if kind == PgBouncer {
		if err := s.startPooler(ctx); err != nil {
			return err
		}
	}
	_, s.URL, err = s.CreateDatabase(ctx, "bench")
	return err
}

func (s *Server) launch(command []string, stopSignal string) (*process, error) {
	p, err := s.sandbox.start(command, stopSignal)
	if err == nil {
		s.processes = append(s.processes, p)
	}
	return p, err
}

// serve launches a program, and tries the statements until it is ready for them.
func (s *Server) serve(ctx context.Context, command []string, stopSignal, url string, statements ...string) error {
	p, err := s.launch(command, stopSignal)
	if err != nil {
		return err
	}
	deadline := time.After(2 * time.Minute)
	for {
		if err = execute(ctx, url, statements...); err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-p.exited:
			return errors.New("the server exited")
		case <-deadline:
			return err
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// CreateDatabase adds an empty database. The ordinary user owns it, and has no right beyond it.
// The administrator's URL bypasses a pooler.
func (s *Server) CreateDatabase(ctx context.Context, name string) (user, admin database.URL, err error) {
	if err := execute(ctx, s.recipe.adminURL(s.recipe.builtin), s.recipe.createDatabase(name)...); err != nil {
		return user, admin, err
	}
	if user, err = database.Parse(s.recipe.userURL(name)); err == nil {
		admin, err = database.Parse(s.recipe.adminURL(name))
	}
	return user, admin, err
}

func execute(ctx context.Context, url string, statements ...string) error {
	u, err := database.Parse(url)
	if err != nil {
		return err
	}
	return Execute(ctx, u, statements...)
}

// Execute runs statements in turn, on a connection of their own.
func Execute(ctx context.Context, u database.URL, statements ...string) error {
	db, err := connect.Open(ctx, u)
	if err != nil {
		return err
	}
	defer db.Close()
	for _, statement := range statements {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// Stop ends the server without a checkpoint, and removes its folder. It may be called again.
func (s *Server) Stop() {
	for _, p := range s.processes {
		p.stop()
	}
	s.sandbox.remove()
}
