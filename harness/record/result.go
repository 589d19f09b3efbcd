package record

import "time"

// Kind says whose program a contender is.
type Kind string

// The kinds of contender.
const (
	// Strategy is one of ours, run by `bench do`.
	Strategy Kind = "strategy"
	// Naive is the task's program as a beginner would write it, and the baseline of its ladder.
	Naive Kind = "naive"
	// Twin is a strategy entered again under another name. Its distance from
	// the original is the machine's noise floor.
	Twin Kind = "twin"
	// Base is a strategy as the program of --against runs it.
	Base Kind = "base"
	// Engine is the default strategy in shards on a cluster's engine, named as in "slurm/shards=16".
	Engine Kind = "engine"
	// Peer is another project's tool.
	Peer Kind = "peer"
	// Command is the user's own program, from --cmd.
	Command Kind = "command"
	// Ceiling only reads or copies the same bytes.
	Ceiling Kind = "ceiling"
)

// Outcome says how a contender fared. Only OK earns a rank.
type Outcome string

// The outcomes.
const (
	// Pending has no sample yet: the run was stopped first.
	Pending     Outcome = "pending"
	OK          Outcome = "ok"
	Wrong       Outcome = "wrong"
	Crashed     Outcome = "crashed"
	TimedOut    Outcome = "timed out"
	OverMemory  Outcome = "over memory"
	Unavailable Outcome = "unavailable"
	// Same is a strategy that ran the same code as another, whose samples stand for both.
	Same Outcome = "same"
)

// Result is what one contender did in one case.
type Result struct {
	// Name is a strategy's full name, a peer's or command's name, "twin", "ceiling", or "base:" and a strategy's name.
	Name   string `json:"name"`
	Kind   Kind   `json:"kind"`
	TwinOf string `json:"twinOf,omitempty"`
	// BaseOf names the row that a base is paired with. Their samples of equal index ran back to back.
	BaseOf string `json:"baseOf,omitempty"`
	// On names the engine that an engine's row or a peer runs on, and Shards is how many such a row has.
	On     string `json:"on,omitempty"`
	Shards int    `json:"shards,omitempty"`
	// Resolved is the full name of the strategy that really ran, if that is not Name.
	Resolved string `json:"resolved,omitempty"`
	// SameAs names the row that holds the samples, if the outcome is Same.
	SameAs  string  `json:"sameAs,omitempty"`
	Version string  `json:"version,omitempty"`
	Outcome Outcome `json:"outcome"`
	// Detail explains any outcome but OK. For a missing peer it says how to install it.
	Detail string `json:"detail,omitempty"`
	// Slice is set if the contender ran on less than the case's input.
	// Its times then stand in no ratio to the others'.
	Slice *Input `json:"slice,omitempty"`
	// NoWarmUp says that the first sample is its first run, since it was too slow for a warm-up and six samples.
	NoWarmUp bool `json:"noWarmUp,omitempty"`
	// Answer is a digest of its output, kept where no right answer is known.
	Answer string   `json:"answer,omitempty"`
	Notes  []string `json:"notes,omitempty"`
	// Planned is the number of samples that it was to get, where a run has recorded that.
	Planned int `json:"planned,omitempty"`
	// Samples is empty unless the outcome is OK.
	Samples []Sample `json:"samples,omitempty"`
	// A strategy is profiled once per task, in the first case that it finishes.
	CPUProfile  *Profile `json:"cpuProfile,omitempty"`
	HeapProfile *Profile `json:"heapProfile,omitempty"`
	// Evidence is taken with the profiles, and in every case that answers a question or sets a block size.
	Evidence *Evidence `json:"evidence,omitempty"`
}

// Evidence says where one untimed run spent its time. Times add up over all goroutines.
type Evidence struct {
	// LockWait is the wait for mutexes, from the mutex profile.
	LockWait time.Duration `json:"lockWait"`
	// Blocked is the wait for channels and condition variables, from the block profile.
	Blocked time.Duration `json:"blocked"`
	// Counters is nil where [Machine.NoCounters] says why.
	Counters *Counters `json:"counters,omitempty"`
}

// Counters holds what the processor counted outside the kernel.
type Counters struct {
	Instructions int64 `json:"instructions"`
	Cycles       int64 `json:"cycles"`
	CacheMisses  int64 `json:"cacheMisses"`
}

// Sample is one timed run of a fresh process. Times are in nanoseconds and
// sizes in bytes; what the system or the contender does not tell is zero.
type Sample struct {
	Wall time.Duration `json:"wall"`
	// CPU is user plus system time of the process and its children, but not of a database server.
	CPU time.Duration `json:"cpu"`
	// System is the part of CPU that was spent in the kernel.
	System time.Duration `json:"system,omitempty"`
	// PeakRSS counts anonymous and mapped pages. Each of those has its own peak too.
	PeakRSS    int64 `json:"peakRSS"`
	PeakAnon   int64 `json:"peakAnon,omitempty"`
	PeakMapped int64 `json:"peakMapped,omitempty"`

	AllocBytes int64         `json:"allocBytes,omitempty"`
	Allocs     int64         `json:"allocs,omitempty"`
	GCs        int64         `json:"gcs,omitempty"`
	GCPause    time.Duration `json:"gcPause,omitempty"`

	MinorFaults int64 `json:"minorFaults,omitempty"`
	MajorFaults int64 `json:"majorFaults,omitempty"`
	// A thread leaves its core voluntarily to wait, and by force when its time is up.
	VoluntarySwitches int64 `json:"voluntarySwitches,omitempty"`
	ForcedSwitches    int64 `json:"forcedSwitches,omitempty"`
	// ReadBytes is what read calls copied into the process.
	ReadBytes   int64 `json:"readBytes,omitempty"`
	DiskRead    int64 `json:"diskRead,omitempty"`
	DiskWritten int64 `json:"diskWritten,omitempty"`
	TempDisk    int64 `json:"tempDisk,omitempty"`
	// Cached is the share of the input, from 0 to 1, that was in the page cache at the start.
	Cached float64 `json:"cached,omitempty"`
	// Phases is set for a job on a cluster's engine.
	Phases *Phases `json:"phases,omitempty"`
}

// Phases splits the time of a job on an engine. What the wall time has beyond Work and Combine is the engine's start and stop.
type Phases struct {
	// Work runs from the start of the first shard to the end of the last. Busy adds up the shards' own times.
	Work    time.Duration `json:"work"`
	Busy    time.Duration `json:"busy,omitempty"`
	Combine time.Duration `json:"combine,omitempty"`
}

// Profile is a pprof file from an untimed run, with its summary.
type Profile struct {
	// Path is relative to the run's folder, with forward slashes.
	Path string `json:"path"`
	// Samples is how many a CPU profile rests on.
	Samples int64 `json:"samples,omitempty"`
	// Top lists the hottest functions, hottest first.
	Top []Function `json:"top,omitempty"`
	// Stacks counts the samples of each call stack, written from the root as in "main;run;parse".
	// It is kept for the CPU profiles of the naive program and the default strategy.
	Stacks map[string]int64 `json:"stacks,omitempty"`
}

// Function is one function's own part of a profile: CPU time, or bytes allocated.
type Function struct {
	Name string `json:"name"`
	// Share runs from 0 to 1.
	Share float64 `json:"share"`
}
