package harness

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bulkbench/bulkbench/harness/cluster"
	"github.com/bulkbench/bulkbench/harness/internal/pagecache"
	"github.com/bulkbench/bulkbench/harness/record"
)

// A contender is a row of the table that is ready to run.
type contender struct {
	*record.Result
	dataset *dataset
	// program says how to run it, and how to read its output.
	program Peer
	// ours says that `bench do` runs it, which takes --stats and syncs its own output.
	ours bool
	// base is the same strategy in the program of --against.
	base *contender
	// cost is the time of its latest run, with the reset and the check but not the warming of the cache.
	cost time.Duration
	// spent adds up the costs of its runs.
	spent time.Duration
}

// usersOwn reports whether the user gave its command.
func (e *contender) usersOwn() bool { return !e.ours && e.Kind != record.Peer }

// live reports whether the contender has neither failed nor been found missing.
func (e *contender) live() bool { return e.Outcome == record.Pending || e.Outcome == record.OK }

func (e *contender) fail(outcome record.Outcome, detail string) {
	e.Outcome, e.Detail, e.Samples, e.NoWarmUp = outcome, detail, nil, false
}

// open opens the case and readies every contender.
func (r *caseRun) open(ctx context.Context) error {
	if r.Params.Cold && !pagecache.CanEvict {
		return fmt.Errorf("%w: only Linux can drop a file from its cache without privileges", ErrUnavailable)
	}
	whole, err := r.openDataset(ctx, r.Params.Size, &r.recorded.Input)
	if err != nil {
		return err
	}
	if r.Params.Cold && len(whole.Inputs) == 0 {
		return fmt.Errorf("%w: a database server holds the input, and its cache cannot be made cold", ErrUnavailable)
	}
	r.recorded.Projection, r.recorded.Notes = whole.Projection, r.scrubAll(whole.Notes)
	r.recorded.Args = r.shareableArgs(whole.Workload)
	if err := r.listRows(whole.Workload); err != nil {
		return err
	}
	for _, result := range r.recorded.Results {
		e := &contender{Result: result, dataset: whole, ours: r.runsOurCode(result)}
		if size := r.sliceFor(cmp.Or(result.TwinOf, result.BaseOf, result.Name)); size > 0 && result.Kind != record.Command {
			if e.dataset, err = r.openDataset(ctx, size, cmp.Or(result.Slice, new(record.Input))); err != nil {
				return err
			}
			result.Slice = e.dataset.input
		}
		if e.program = r.programOf(e); e.program.Missing != "" && e.Outcome == record.Pending {
			e.fail(record.Unavailable, r.scrub(e.program.Missing))
		}
		if result.Answer != "" && e.dataset.reference == "" {
			e.dataset.reference, e.dataset.referenceSum = result.Name, result.Answer
		}
		if result.Kind == record.Base {
			r.contender(result.BaseOf).base = e
		}
		r.contenders = append(r.contenders, e)
	}
	return nil
}

// listRows adds the rows that only the open workload knows of: ceilings, the naive program and peers.
func (r *caseRun) listRows(w *Workload) error {
	var rows []*record.Result
	if r.task.Ceiling != nil && r.plan.selection.Against == "" {
		if len(w.Ceilings) == 0 || w.Ceiling != nil {
			rows = append(rows, &record.Result{Name: CeilingName, Kind: record.Ceiling})
		}
		for _, way := range slices.Sorted(maps.Keys(w.Ceilings)) {
			rows = append(rows, &record.Result{Name: CeilingName + "-" + way, Kind: record.Ceiling})
		}
	}
	if s := r.plan.selection; r.task.Naive != nil && w.Naive != nil && s.wantsNaive() {
		rows = append(rows, &record.Result{Name: NaiveName, Kind: record.Naive})
	}
	for _, peer := range w.Peers {
		if !r.Side && r.plan.selection.admits(peer) {
			rows = append(rows, &record.Result{Name: peer.Name, Kind: record.Peer, On: peer.On, Version: r.scrub(peer.Version)})
		}
	}
	for _, row := range rows {
		switch listed := r.recorded.Result(row.Name); {
		case listed == nil:
			row.Outcome = record.Pending
			r.recorded.Results = append(r.recorded.Results, row)
		case listed.Kind != row.Kind:
			return fmt.Errorf("%s is the name of a %s; give your --cmd another", row.Name, row.Kind)
		}
	}
	return nil
}

func (r *caseRun) contender(name string) *contender {
	return r.contenders[slices.IndexFunc(r.contenders, func(e *contender) bool { return e.Name == name })]
}

func (r *caseRun) isDefault(e *contender) bool {
	return e.Kind == record.Strategy && e.Name == r.task.Strategies.Best
}

func (r *caseRun) runsOurCode(result *record.Result) bool {
	if result.Kind == record.Twin {
		result = r.recorded.Result(result.TwinOf)
	}
	return result.Kind != record.Peer && result.Kind != record.Command
}

// programOf says how to run a contender. Its command may still hold placeholders.
func (r *caseRun) programOf(e *contender) Peer {
	w, s := e.dataset.Workload, r.plan.selection
	switch e.Kind {
	case record.Twin:
		return r.contender(e.TwinOf).program
	case record.Peer:
		if i := slices.IndexFunc(w.Peers, func(p Peer) bool { return p.Name == e.Name }); i >= 0 {
			peer := w.Peers[i]
			if peer.On != "" {
				peer.Command = slices.Concat(peer.Command, s.EngineArgs)
			}
			return peer
		}
		return Peer{Missing: "it does not run on this input"}
	case record.Command:
		return Peer{Command: s.Commands[slices.IndexFunc(s.Commands, func(c Command) bool { return c.Name == e.Name })].args}
	case record.Ceiling:
		return Peer{Command: slices.Concat([]string{r.Bench, "do", CeilingName}, r.flags(nil), []string{"--", r.task.Name}, w.ceilingArgs(e.Name))}
	case record.Engine:
		return r.engineProgram(e, w)
	case record.Naive:
		return Peer{Command: slices.Concat([]string{r.Bench, "do", NaiveName, "--", r.task.Name}, w.Naive), Answer: w.NaiveAnswer}
	case record.Base:
		if e.BaseOf == r.task.Strategies.Best {
			return r.strategyProgram(s.Against, "", w) // Its users get its own default, whatever that is called.
		}
		return r.strategyProgram(s.Against, e.BaseOf, w)
	default:
		return r.strategyProgram(r.Bench, e.Name, w)
	}
}

func (r *caseRun) strategyProgram(bench, strategy string, w *Workload) Peer {
	if _, err := r.task.Strategies.Parse(strategy); err != nil {
		return Peer{Missing: err.Error()}
	}
	return Peer{Command: slices.Concat([]string{bench, "do", r.task.Name, "--strategy=" + strategy}, r.flags(r.task.Sweeps), w.Args)}
}

func (r *caseRun) engineProgram(e *contender, w *Workload) Peer {
	engine, err := cluster.Find(e.On)
	if err == nil {
		err = engine.Check()
	}
	if err != nil {
		return Peer{Missing: err.Error()}
	}
	command := []string{r.Bench, "do", r.task.Name, "--on=" + e.On, fmt.Sprint("--shards=", e.Shards), "--partials=" + partials}
	for _, arg := range r.plan.selection.EngineArgs {
		command = append(command, "--engine-arg="+arg)
	}
	return Peer{Command: slices.Concat(command, r.flags(r.task.Sweeps), w.Args)}
}

// flags passes on the number of workers, and those of the given parameters that are flags of `bench do`.
func (r *caseRun) flags(params []string) (flags []string) {
	for _, s := range r.Params.Settings() {
		if s.Flag == "workers" || slices.Contains(params, s.Flag) && s.Flag != "keys" && s.Flag != "skew" {
			flags = append(flags, "--"+s.Flag+"="+s.Text)
		}
	}
	return flags
}
