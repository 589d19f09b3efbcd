package axis

import (
	"errors"
	"slices"
	"testing"
)

var (
	size  = Of[int]{Name: "size", Values: []Value[int]{{Name: "s", Impl: 1}, {Name: "m", Impl: 2}, {Name: "l", Unavailable: "needs room"}}}
	shade = Of[string]{Name: "shade", Values: []Value[string]{{Name: "dark"}, {Name: "light"}}}
	space = Space{
		Axes: []Axis{size, shade},
		Best: "size=m/shade=light",
		Check: func(c Choice) error {
			if c["size"] == "s" && c["shade"] == "dark" {
				return errors.New("too faint")
			}
			return nil
		},
	}
)

func TestParseFillsFromBest(t *testing.T) {
	c, err := space.Parse("size=s")
	if err != nil || space.Name(c) != "size=s/shade=light" || size.Pick(c) != 1 {
		t.Fatalf("got %v, %v", c, err)
	}
}

func TestParseRefuses(t *testing.T) {
	for name, want := range map[string]error{
		"size=xl": ErrUnknown, "weight=1": ErrUnknown, "m": ErrUnknown,
		"size=s/shade=dark": ErrUnknown, "size=l": ErrUnavailable,
	} {
		if _, err := space.Parse(name); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestListings(t *testing.T) {
	all := []string{"size=s/shade=light", "size=m/shade=dark", "size=m/shade=light", "size=l/shade=dark", "size=l/shade=light"}
	if got := space.All(); !slices.Equal(got, all) {
		t.Errorf("All = %v", got)
	}
	near := []string{"size=s/shade=light", "size=l/shade=light", "size=m/shade=dark"}
	if got := space.Neighbours(); !slices.Equal(got, near) {
		t.Errorf("Neighbours = %v", got)
	}
}
