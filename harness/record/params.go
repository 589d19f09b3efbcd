package record

import (
	"strconv"
	"strings"
)

// Params are a case's settings, each named after its flag of `bench run`.
// A zero leaves the setting at its default.
type Params struct {
	// Size is the size asked for, in bytes or, with Task.SizeInRows, in rows.
	Size      int64 `json:"size,omitempty"`
	Workers   int   `json:"workers,omitempty"`
	BlockSize int64 `json:"block-size,omitempty"`
	BatchSize int   `json:"batch-size,omitempty"`
	Keys      int64 `json:"keys,omitempty"`
	// Skew is a pointer because a skew of 0 is a setting too. Write new(1.2).
	Skew *float64 `json:"skew,omitempty"`
	// Memory caps every contender's peak resident size.
	Memory int64 `json:"memory,omitempty"`
	// Cold drops the input from the page cache before each run.
	Cold bool `json:"cold,omitempty"`
}

// Setting is one parameter that is not at its default.
type Setting struct {
	// Flag is its flag's name, and Text its value as that flag takes it.
	Flag, Text string
}

// Settings lists the parameters that are set, in a fixed order.
func (p Params) Settings() []Setting {
	var settings []Setting
	add := func(set bool, flag, text string) {
		if set {
			settings = append(settings, Setting{flag, text})
		}
	}
	add(p.Size != 0, "size", exact(p.Size, ""))
	add(p.Workers != 0, "workers", strconv.Itoa(p.Workers))
	add(p.BlockSize != 0, "block-size", exact(p.BlockSize, "B"))
	add(p.BatchSize != 0, "batch-size", strconv.Itoa(p.BatchSize))
	add(p.Keys != 0, "keys", strconv.FormatInt(p.Keys, 10))
	if p.Skew != nil {
		add(true, "skew", strconv.FormatFloat(*p.Skew, 'g', -1, 64))
	}
	add(p.Memory != 0, "memory", exact(p.Memory, "B"))
	add(p.Cold, "cache", "cold")
	return settings
}

// String spells the settings as in "size=1G/workers=2".
func (p Params) String() string {
	var parts []string
	for _, s := range p.Settings() {
		parts = append(parts, s.Flag+"="+s.Text)
	}
	return strings.Join(parts, "/")
}

// exact abbreviates n only as far as it can without rounding, so that two values never share a name.
func exact(n int64, unit string) string {
	for _, prefix := range []struct {
		name string
		size int64
	}{{"Gi", 1 << 30}, {"G", 1e9}, {"Mi", 1 << 20}, {"M", 1e6}, {"k", 1e3}, {"Ki", 1 << 10}} {
		if n%prefix.size == 0 {
			return strconv.FormatInt(n/prefix.size, 10) + prefix.name + unit
		}
	}
	return strconv.FormatInt(n, 10) + unit
}
