package lesson

import (
	"fmt"
	"strconv"
	"strings"
)

// Claim is a sentence that a run can bear out or refute, such as
// "`read=pread` is faster than `read=bufio` with `cache=cold`."
type Claim struct {
	// Subject and Other name contenders, each with settings of its own if any. Some relations have no Other.
	Subject, Other string
	// Verb is the words after Subject.
	Verb     string
	Relation Relation
	Measure  Measure
	// Factor is the ratio that Less must reach, or that Near may not pass.
	Factor float64
	// With holds the settings of both sides.
	With string
}

// Relation is what a claim says of its subject's measure.
type Relation int

// The relations. The first three compare with another contender; the last three need a sweep of sizes.
const (
	Less Relation = iota
	NotLess
	Near
	Finishes
	OverMemory
	Constant
	Growing
	Proportional
	Superlinear
)

// Measure is a quantity of which less is better.
type Measure int

// The measures.
const (
	Time Measure = iota
	CPU
	Memory
	Allocated
	TempDisk
)

// Compares reports whether the relation is between two contenders.
func (r Relation) Compares() bool { return r <= Near }

// ParseClaim reads the sentence of a claim.
func ParseClaim(sentence string) (Claim, error) {
	body, with, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(sentence), "."), " with `")
	// Split at the backticks, the parts are: nothing, subject, verb, and perhaps other and nothing.
	parts := strings.Split(body, "`")
	if len(parts) != 3 && (len(parts) != 5 || parts[4] != "") || parts[0] != "" {
		return Claim{}, fmt.Errorf("claim %q should read like: `A` is faster than `B` with `cache=cold`", sentence)
	}
	claim := Claim{Subject: parts[1], Verb: strings.TrimSpace(parts[2]), Factor: 1, With: strings.TrimSuffix(with, "`")}
	if len(parts) == 5 {
		claim.Other = parts[3]
	}
	if !claim.readVerb() || claim.Relation.Compares() != (claim.Other != "") {
		return Claim{}, fmt.Errorf("claim %q: cannot check %q; docs/adding-a-strategy.md lists the wordings", sentence, claim.Verb)
	}
	return claim, nil
}

func (c *Claim) readVerb() (ok bool) {
	if factor, ok := numberBetween(c.Verb, "is at least ", "× faster than"); ok {
		c.Relation, c.Factor = Less, factor
		return factor >= 1
	}
	if percent, ok := numberBetween(c.Verb, "is within ", "% of"); ok {
		c.Relation, c.Factor = Near, 1+percent/100
		return percent > 0
	}
	meaning, ok := map[string]struct {
		Relation
		Measure
	}{
		"is faster than":                              {Less, Time},
		"is no faster than":                           {NotLess, Time},
		"uses less CPU than":                          {Less, CPU},
		"uses less memory than":                       {Less, Memory},
		"allocates less than":                         {Less, Allocated},
		"uses less temporary disk than":               {Less, TempDisk},
		"finishes":                                    {Finishes, Time},
		"runs out of memory":                          {OverMemory, Memory},
		"takes time in proportion to the input":       {Proportional, Time},
		"takes time that grows faster than the input": {Superlinear, Time},
		"needs the same memory at any size":           {Constant, Memory},
		"needs memory that grows with the input":      {Growing, Memory},
	}[c.Verb]
	c.Relation, c.Measure = meaning.Relation, meaning.Measure
	return ok
}

func numberBetween(s, before, after string) (float64, bool) {
	s, starts := strings.CutPrefix(s, before)
	s, ends := strings.CutSuffix(s, after)
	number, err := strconv.ParseFloat(s, 64)
	return number, starts && ends && err == nil
}
