// Package record defines what a run leaves behind: run.json, which holds every
// raw fact and no statistic, and bench.txt in Go's benchmark format.
//
// No record holds a password, a host name or an absolute path.
package record

import (
	"slices"
	"time"
)

// Format is the version of run.json that this package writes. It goes up when
// a field changes its meaning; new fields leave it alone.
const Format = 1

const (
	// LeastSamples is the fewest samples on which anything is judged. Their median withstands one slow run.
	LeastSamples = 3
	// LeastProfileSamples is the fewest from which a CPU profile is worth showing.
	LeastProfileSamples = 200
)

// Run is one invocation of `bench all`, `bench run` or `bench race`.
type Run struct {
	Format int       `json:"format"`
	Date   time.Time `json:"date"`
	// Scale is smoke, small or full.
	Scale  string `json:"scale"`
	Shapes bool   `json:"shapes,omitempty"`
	Matrix bool   `json:"matrix,omitempty"`
	// Seed settles the fixtures and the order within each round.
	Seed uint64 `json:"seed"`
	// Terms is a short checksum of the user's own inputs, flags, database and commands,
	// if there are any, so that a run is not resumed with others.
	Terms string `json:"terms,omitempty"`
	// Own is true if the input was the user's own.
	Own bool `json:"own,omitempty"`
	// Base is the version of the other program, in a run with --against.
	Base string `json:"base,omitempty"`
	// Complete is false if the run was stopped before its end.
	Complete bool      `json:"complete"`
	Machine  Machine   `json:"machine"`
	Warnings []Warning `json:"warnings,omitempty"`
	Tasks    []*Task   `json:"tasks"`
}

// Machine is the hardware and software that a run was measured on.
type Machine struct {
	CPU string `json:"cpu"`
	// Cores is how many a contender may use: GOMAXPROCS.
	Cores      int    `json:"cores"`
	Memory     int64  `json:"memory"`
	OS         string `json:"os"`
	Arch       string `json:"arch"`
	Kernel     string `json:"kernel"`
	FileSystem string `json:"fileSystem"`
	Go         string `json:"go"`
	Commit     string `json:"commit"`
	// NoCounters says why the processor's counters could not be read, if so.
	NoCounters string `json:"noCounters,omitempty"`
}

// Warning is a reason to doubt some figures.
type Warning struct {
	// Task and Case say where it applies. Both are empty if it applies everywhere.
	Task   string `json:"task,omitempty"`
	Case   string `json:"case,omitempty"`
	Cause  string `json:"cause"`
	Remedy string `json:"remedy"`
}

// Task is one job, with its strategies and the cases that they were timed on.
type Task struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	Axes    []Axis `json:"axes"`
	// Best is the full name of the default strategy.
	Best string `json:"best"`
	// Ladder holds full names, from the naive strategy up to Best.
	Ladder []string `json:"ladder"`
	// Sweeps names the task's parameters beyond size, workers and cache.
	Sweeps []string `json:"sweeps,omitempty"`
	// SizeInRows says that Params.Size counts rows rather than bytes.
	SizeInRows bool    `json:"sizeInRows,omitempty"`
	Cases      []*Case `json:"cases"`
}

// Axis is one choice that a strategy makes.
type Axis struct {
	Name string `json:"name"`
	// Values runs from the simplest to the most elaborate.
	Values []string `json:"values"`
}

// Case is one table: contenders on equal input with equal settings. Cases of
// one name that differ in one parameter form a sweep, and the first case of
// each name is its headline.
type Case struct {
	Name   string `json:"name"`
	Params Params `json:"params"`
	// Side marks a small case that serves one lesson. It has no peers.
	Side  bool  `json:"side,omitempty"`
	Input Input `json:"input"`
	// Args holds the arguments of `bench do TASK` as they were timed, without the strategy and Params.
	// A path is relative to the folder in which the run began, or else cut down to its last element.
	Args []string `json:"args,omitempty"`
	// Questions lists those that the case answers.
	Questions []Question `json:"questions,omitempty"`
	// CheckedAgainst names the contender whose output the others had to match.
	// It is empty when the fixture's right answer is known.
	CheckedAgainst string      `json:"checkedAgainst,omitempty"`
	Notes          []string    `json:"notes,omitempty"`
	Projection     *Projection `json:"projection,omitempty"`
	Results        []*Result   `json:"results"`
	// Done is false until every contender has all of its samples.
	Done bool `json:"done"`
}

// Question is a choice between strategies that a run answers first of all.
type Question struct {
	// Text is like "bufio, mmap or pread?", and Condition like "hot cache".
	Text      string `json:"text"`
	Condition string `json:"condition,omitempty"`
	// Strategies holds the full names of the rows to compare.
	Strategies []string `json:"strategies"`
}

// Label tells the case from the task's others, as in "wide/size=1GB/cache=cold".
func (c *Case) Label() string {
	if params := c.Params.String(); params != "" {
		return c.Name + "/" + params
	}
	return c.Name
}

// Result returns the result of the contender with that name, or nil.
func (c *Case) Result(name string) *Result {
	if i := slices.IndexFunc(c.Results, func(r *Result) bool { return r.Name == name }); i >= 0 {
		return c.Results[i]
	}
	return nil
}

// Input says how much work a contender was given.
type Input struct {
	Bytes int64 `json:"bytes"`
	Rows  int64 `json:"rows"`
	// Fixture is equal in two runs only if their inputs were.
	Fixture string `json:"fixture,omitempty"`
}

// Projection scales a case's times to a larger job that was not run.
type Projection struct {
	// Label names the larger job, as in "2,000 devices".
	Label  string  `json:"label"`
	Factor float64 `json:"factor"`
}
