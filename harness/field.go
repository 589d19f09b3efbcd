package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/pagecache"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A course is an open workload: the case's whole input, or a slice of it.
type course struct {
	*Workload
	files *pagecache.Files
	// stamp is that of the files when the race began.
	stamp pagecache.Stamp
	// tooLarge is set once the files have proved not to fit the page cache.
	tooLarge bool
	// input is where its measures are recorded.
	input *record.Input
	// Where no right answer is known, the first contender to finish sets these.
	referee, agreed string
	agreedText      []byte
}

// An entrant is a contender that is ready to run.
type entrant struct {
	*record.Result
	course *course
	// program says how to run it, and how to read its output.
	program Peer
	// cost is the time of its latest run, with the reset and the check but not the warming of the cache.
	cost time.Duration
}

// live reports whether the entrant has neither failed nor been found missing.
func (e *entrant) live() bool { return e.Outcome == record.Pending || e.Outcome == record.OK }

func (e *entrant) retire(outcome record.Outcome, detail string) {
	e.Outcome, e.Detail, e.Samples, e.Planned, e.NoWarmUp = outcome, detail, nil, 0, false
}

// enter opens the case and readies every contender.
func (r *race) enter(ctx context.Context) error {
	if r.Params.Cold && !pagecache.CanEvict {
		return fmt.Errorf("%w: only Linux can drop a file from its cache without privileges", ErrUnavailable)
	}
	whole, err := r.openCourse(ctx, r.Params.Size, &r.recorded.Input)
	if err != nil {
		return err
	}
	if r.Params.Cold && len(whole.Inputs) == 0 {
		return fmt.Errorf("%w: a database server holds the input, and its cache cannot be made cold", ErrUnavailable)
	}
	r.recorded.Projection, r.recorded.Notes = whole.Projection, r.scrubAll(whole.Notes)
	if !r.Side && !r.plan.selection.NoPeers {
		if err := r.listPeers(whole.Peers); err != nil {
			return err
		}
	}
	for _, result := range r.recorded.Results {
		e := &entrant{Result: result, course: whole}
		if size := r.sliceFor(cmp.Or(result.TwinOf, result.Name)); size > 0 && result.Kind != record.Command {
			if e.course, err = r.openCourse(ctx, size, cmp.Or(result.Slice, new(record.Input))); err != nil {
				return err
			}
			result.Slice = e.course.input
		}
		if e.program = r.programOf(e); e.program.Missing != "" && e.Outcome == record.Pending {
			e.retire(record.Unavailable, r.scrub(e.program.Missing))
		}
		if result.Answer != "" && e.course.referee == "" {
			e.course.referee, e.course.agreed = result.Name, result.Answer
		}
		r.entrants = append(r.entrants, e)
	}
	return nil
}

func (r *race) listPeers(peers []Peer) error {
	for _, peer := range peers {
		switch listed := r.recorded.Result(peer.Name); {
		case listed == nil:
			row := &record.Result{Name: peer.Name, Kind: record.Peer, Version: r.scrub(peer.Version), Outcome: record.Pending}
			r.recorded.Results = append(r.recorded.Results, row)
		case listed.Kind != record.Peer:
			return fmt.Errorf("%s is the name of a peer; give your --cmd another, or add --no-peers", peer.Name)
		}
	}
	return nil
}

// sliceFor returns the smallest size that the case sets for a contender, or 0 for the whole input.
func (r *race) sliceFor(name string) (size int64) {
	for pattern, n := range r.Slices {
		if (pattern == name || matches(pattern, name)) && n < cmp.Or(size, r.Params.Size) {
			size = n
		}
	}
	return size
}

// openCourse opens the case at one size, once. On a resumed run, recorded holds what was measured before.
func (r *race) openCourse(ctx context.Context, size int64, recorded *record.Input) (*course, error) {
	if c := r.courses[size]; c != nil {
		return c, nil
	}
	params := r.Params
	params.Size = size
	w, err := r.Open(ctx, r.env, params)
	if err != nil {
		return nil, err
	}
	c := &course{Workload: w, input: recorded}
	r.courses[size] = c
	if c.files, err = pagecache.List(w.Inputs); err != nil {
		return nil, err
	}
	fixture := cmp.Or(w.Fixture, identify(w.Inputs, r.plan.selection.Flags, c.files.Bytes))
	if recorded.Fixture != "" && recorded.Fixture != fixture {
		return nil, errors.New("the input is not the one that the run began with; start a new run")
	}
	*recorded = record.Input{Bytes: cmp.Or(w.Bytes, c.files.Bytes), Rows: cmp.Or(w.Rows, recorded.Rows), Fixture: fixture}
	return c, nil
}

// identify stands in for a fixture's name on the user's own data, without giving away its path.
func identify(paths, flags []string, bytes int64) string {
	facts := fmt.Appendln(nil, flags, bytes)
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			facts = fmt.Appendln(facts, filepath.Base(path), info.ModTime().UnixNano())
		}
	}
	return "own-" + digest(facts)
}

func (r *race) closeCourses() (err error) {
	for _, c := range r.courses {
		if c.Close != nil {
			err = errors.Join(err, c.Close())
		}
	}
	return err
}

// programOf says how to run a contender. Its command may still hold placeholders.
func (r *race) programOf(e *entrant) Peer {
	w := e.course.Workload
	switch e.Kind {
	case record.Peer:
		if i := slices.IndexFunc(w.Peers, func(p Peer) bool { return p.Name == e.Name }); i >= 0 {
			return w.Peers[i]
		}
		return Peer{Missing: "it does not run on this input"}
	case record.Command:
		commands := r.plan.selection.Commands
		return Peer{Command: commands[slices.IndexFunc(commands, func(c Command) bool { return c.Name == e.Name })].args}
	case record.Ceiling:
		args := w.Ceiling
		if args == nil && w.Pipe {
			args = []string{"-"}
		} else if args == nil {
			args = w.Inputs
		}
		return Peer{Command: slices.Concat([]string{r.Bench, "do", CeilingName}, r.flags(nil), []string{"--", r.task.Name}, args)}
	default:
		strategy := cmp.Or(e.TwinOf, e.Name)
		if _, err := r.task.Strategies.Parse(strategy); err != nil {
			return Peer{Missing: err.Error()}
		}
		return Peer{Command: slices.Concat([]string{r.Bench, "do", r.task.Name, "--strategy=" + strategy}, r.flags(r.task.Sweeps), w.Args)}
	}
}

// flags passes on the number of workers, and those of the given parameters that are flags of `bench do`.
func (r *race) flags(params []string) (flags []string) {
	for _, s := range r.Params.Settings() {
		if s.Flag == "workers" || slices.Contains(params, s.Flag) && s.Flag != "keys" && s.Flag != "skew" {
			flags = append(flags, "--"+s.Flag+"="+s.Text)
		}
	}
	return flags
}

func (r *runner) scrubAll(texts []string) (scrubbed []string) {
	for _, text := range texts {
		scrubbed = append(scrubbed, r.scrub(text))
	}
	return scrubbed
}
