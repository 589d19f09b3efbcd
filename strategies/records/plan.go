package records

import (
	"github.com/bulkbench/bulkbench/strategies/axis"
	"github.com/bulkbench/bulkbench/strategies/blocks"
)

// Parse is the axis of how the fields of CSV are found.
var Parse = axis.Of[Parser]{Name: "parse", Values: []axis.Value[Parser]{
	{Name: "csv", Impl: Parser{start: newCSVParser}},
	{Name: "bytes", Impl: LineParser(splitWithIndexByte)},
	{Name: "swar", Impl: Parser{start: newSWARParser}},
	{Name: "simd", Impl: simdParser},
}}

var simdParser = Parser{start: newSIMDParser, assembly: true}

// A Parser is a value of the [Parse] axis. The zero value is the fastest, and [LineParser] makes new ones.
type Parser struct {
	// start returns a function that fills the worker's batch from the start of the text left, and moves past those rows.
	start func(w *worker) (parse func())
	// assembly lets the log formats, which have parsers of their own, use the processor's best kernels.
	assembly bool
}

// Plan says how to scan an input. The zero value is the fastest plan.
type Plan struct {
	blocks.Plan
	Parse Parser
}

// NewPlan is [blocks.NewPlan] for a choice that is also on the [Parse] axis.
func NewPlan(choice axis.Choice, workers, blockSize int) (Plan, error) {
	plan, err := blocks.NewPlan(choice, workers, blockSize)
	return Plan{plan, Parse.Pick(choice)}, err
}

// WithDefaults returns the plan with its zero fields filled in, for a caller that keeps state for each worker.
func (p Plan) WithDefaults() Plan {
	if p.Parse.start == nil {
		p.Parse = simdParser
	}
	return Plan{p.Plan.WithDefaults(), p.Parse}
}
