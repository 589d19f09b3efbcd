package harness

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

// Selection narrows or widens what a task would time. Its zero value, given a scale, is `bench all`.
type Selection struct {
	Request
	// Shapes takes the corner cases in place of the usual ones.
	Shapes bool
	// Cases holds globs of the case names to keep.
	Cases []string
	// Strategies holds patterns that replace each case's own choice of strategies.
	Strategies []string
	// Matrix times every combination of the axes.
	Matrix  bool
	NoPeers bool
	Sweep   Sweep
	// Commands are the user's own contenders.
	Commands []Command
	// Against, if set, is the path of another bench. Each strategy is then paired with itself in that program.
	Against string
	// Engines names those of a cluster on which the default strategy also runs, once for each number of Shards.
	Engines []string
	Shards  []int
	// EngineArgs are for sbatch or spark-submit.
	EngineArgs []string
	// Budget, if set, replaces that of each case.
	Budget time.Duration
}

// The cases' budgets are tight so that the whole suite fits its time. The user's own question
// gets at least chosenBudget, a comparison of two builds pairedBudget,
// and their own data or cluster, which nobody has sized to fit, ownBudget.
const (
	chosenBudget = 20 * time.Second
	pairedBudget = 3 * time.Minute
	ownBudget    = 3 * time.Minute
)

// roundsPerBudget is about how often a case's own budget could run every contender.
const roundsPerBudget = 3

// Plan is what a run will time. Nothing has been generated or started for it.
type Plan struct {
	selection Selection
	tasks     []plannedTask
}

type plannedTask struct {
	Task
	// Their Strategies hold full names, in the order of the table.
	cases []Case
}

// NewPlan works out the cases and strategies of a run. An error means that the selection makes no sense.
func NewPlan(tasks []Task, s Selection) (*Plan, error) {
	plan := &Plan{selection: s}
	for _, task := range tasks {
		cases, err := s.casesOf(task)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", task.Name, err)
		}
		if len(cases) > 0 {
			plan.tasks = append(plan.tasks, plannedTask{task, cases})
		}
	}
	if len(plan.tasks) == 0 {
		return nil, errors.New("no case is left to time")
	}
	return plan, nil
}

// OwnData reports whether the user brings the data.
func (r Request) OwnData() bool { return len(r.Inputs) > 0 || len(r.Flags) > 0 }

// chosen reports whether the user has a question of their own, rather than wanting the usual tables.
func (s Selection) chosen() bool {
	return len(s.Strategies) > 0 || len(s.Commands) > 0 || s.Against != "" || len(s.Engines) > 0 || len(s.Sweep.changes()) > 0
}

// admits reports whether a peer takes part. A run on engines has only the peers on those.
func (s Selection) admits(peer Peer) bool {
	if s.NoPeers || s.Against != "" {
		return false
	}
	return peer.On == "" && len(s.Engines) == 0 || slices.Contains(s.Engines, peer.On)
}

// wantsNaive reports whether the run times a ladder, of which the naive program is the foot.
func (s Selection) wantsNaive() bool {
	return s.Against == "" && len(s.Engines) == 0 && !s.Shapes && (len(s.Strategies) == 0 || slices.Contains(s.Strategies, "ladder"))
}

func (s Selection) casesOf(task Task) ([]Case, error) {
	if err := s.Sweep.check(task, s.OwnData()); err != nil {
		return nil, err
	}
	declared, err := s.declared(task)
	if err != nil {
		return nil, err
	}
	if declared, err = s.named(declared); err != nil {
		return nil, err
	}
	var cases []Case
	for _, c := range declared {
		if c, err = s.withStrategies(task, c); err != nil {
			return nil, err
		}
		for _, swept := range s.Sweep.apply(c) {
			if c.Check != nil {
				if err := c.Check(swept.Params); err != nil {
					return nil, err
				}
			}
			swept.round = swept.Budget / roundsPerBudget
			if s.chosen() {
				swept.Budget = max(swept.Budget, chosenBudget)
			}
			if s.Against != "" {
				swept.Budget = max(swept.Budget, pairedBudget)
			}
			if len(s.Engines) > 0 {
				swept.Budget = max(swept.Budget, ownBudget)
			}
			swept.Budget = cmp.Or(s.Budget, swept.Budget)
			// A sweep can make two cases the same, such as those with and without a memory cap.
			same := func(other Case) bool { return other.label() == swept.label() }
			if (len(swept.Strategies) > 0 || task.Strategies.Best == "") && !slices.ContainsFunc(cases, same) {
				cases = append(cases, swept)
			}
		}
	}
	return cases, nil
}

func (s Selection) declared(task Task) ([]Case, error) {
	switch {
	case s.OwnData() && task.Own == nil:
		return nil, errors.New("it cannot be timed on your own data")
	case s.OwnData():
		return task.Own(s.Request)
	case s.Shapes && task.Shapes != nil:
		return task.Shapes(s.Request), nil
	case !s.Shapes && task.Cases != nil:
		return task.Cases(s.Request), nil
	default:
		return nil, nil
	}
}

// named keeps the cases that --case asks for. A user who makes choices has no use for the lessons' side cases.
func (s Selection) named(declared []Case) ([]Case, error) {
	var kept []Case
	var names []string
	for _, c := range declared {
		names = append(names, c.Name)
		if len(s.Cases) == 0 || slices.ContainsFunc(s.Cases, func(glob string) bool {
			ok, _ := path.Match(glob, c.Name) // A malformed glob matches nothing.
			return ok
		}) {
			kept = append(kept, c)
		}
	}
	if len(kept) == 0 && len(s.Cases) > 0 {
		slices.Sort(names)
		return nil, fmt.Errorf("no case matches %q; the cases are %s", strings.Join(s.Cases, ","), strings.Join(slices.Compact(names), ", "))
	}
	if s.chosen() && slices.ContainsFunc(kept, func(c Case) bool { return !c.Side }) {
		kept = slices.DeleteFunc(kept, func(c Case) bool { return c.Side })
	}
	if len(s.Engines) > 0 && len(s.Cases) == 0 {
		kept = kept[:min(len(kept), 1)] // An engine's start-up makes each case take minutes.
	}
	return kept, nil
}

// scaled multiplies a time or a size. It stops at weeks or petabytes, so that sums cannot overflow.
func scaled[T ~int64](n T, factor float64) T { return T(min(float64(n)*factor, 1<<52)) }
