package axis

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

var (
	// ErrUnknown marks a name that is no strategy of the task.
	ErrUnknown = errors.New("unknown strategy")
	// ErrUnavailable marks a strategy that this system cannot run.
	ErrUnavailable = errors.New("strategy unavailable")
)

// Choice maps each axis to one of its values.
type Choice map[string]string

// Space is the set of a task's strategies.
type Space struct {
	Axes []Axis
	// Optional holds axes that matter only for some inputs. Each defaults to its last value, and
	// stands in a name only with another. [Space.All] and [Space.Neighbours] leave them at that default.
	Optional []Axis
	// Best is the full name of the default strategy.
	Best string
	// Ladder holds full names, from the naive strategy up to Best, each adding one idea.
	Ladder []string
	// Check, if set, rejects combinations that make no sense.
	Check func(Choice) error
}

// Parse reads a strategy's name. Axes that it leaves out take their value from
// Best, so "" or "default" is the default, and "read=pread" is one change from it.
func (s Space) Parse(name string) (Choice, error) {
	choice, err := s.complete(name)
	if err != nil {
		return nil, err
	}
	if s.Check != nil {
		if err := s.Check(choice); err != nil {
			return nil, fmt.Errorf("%w %q: %w", ErrUnknown, s.Name(choice), err)
		}
	}
	for _, a := range s.Every() {
		if why := a.Lacks(choice[a.Key()]); why != "" {
			return nil, fmt.Errorf("%w: %s=%s %s", ErrUnavailable, a.Key(), choice[a.Key()], why)
		}
	}
	return choice, nil
}

// Name spells a choice in full.
func (s Space) Name(c Choice) string {
	parts := make([]string, len(s.Axes))
	for i, a := range s.Axes {
		parts[i] = a.Key() + "=" + c[a.Key()]
	}
	for _, a := range s.Optional {
		if value := c[a.Key()]; value != "" && value != last(a) {
			parts = append(parts, a.Key()+"="+value)
		}
	}
	return strings.Join(parts, "/")
}

// Every returns the axes, the optional ones included.
func (s Space) Every() []Axis { return slices.Concat(s.Axes, s.Optional) }

// Widened returns the space in which the optional axes are ordinary ones.
func (s Space) Widened() Space {
	for _, a := range s.Optional {
		s.Best += "/" + a.Key() + "=" + last(a)
	}
	s.Axes, s.Optional = s.Every(), nil
	return s
}

func last(a Axis) string { return a.Names()[len(a.Names())-1] }

// All names every combination, simplest first, whether or not this system can run it.
func (s Space) All() []string {
	choices := []Choice{{}}
	for _, a := range s.Axes {
		var longer []Choice
		for _, c := range choices {
			longer = append(longer, variations(c, a)...)
		}
		choices = longer
	}
	return s.sensible(choices)
}

// Neighbours names the strategies that differ from Best on one axis.
func (s Space) Neighbours() []string {
	best, _ := s.complete("")
	var choices []Choice
	for _, a := range s.Axes {
		choices = append(choices, variations(best, a)...)
	}
	return slices.DeleteFunc(s.sensible(choices), func(name string) bool { return name == s.Best })
}

func (s Space) complete(name string) (Choice, error) {
	if name == "default" {
		name = ""
	}
	s, choice := s.Widened(), Choice{}
	for _, part := range strings.FieldsFunc(s.Best+"/"+name, func(r rune) bool { return r == '/' }) {
		key, value, _ := strings.Cut(part, "=")
		i := slices.IndexFunc(s.Axes, func(a Axis) bool { return a.Key() == key })
		if i < 0 {
			return nil, fmt.Errorf("%w %q: there is no axis %q; a name looks like %s", ErrUnknown, name, key, s.Best)
		}
		if names := s.Axes[i].Names(); !slices.Contains(names, value) {
			return nil, fmt.Errorf("%w %q: %s is one of %s", ErrUnknown, name, key, strings.Join(names, ", "))
		}
		choice[key] = value
	}
	return choice, nil
}

func (s Space) sensible(choices []Choice) []string {
	var names []string
	for _, c := range choices {
		if s.Check == nil || s.Check(c) == nil {
			names = append(names, s.Name(c))
		}
	}
	return names
}

// variations returns a copy of c for each value of a.
func variations(c Choice, a Axis) []Choice {
	var varied []Choice
	for _, value := range a.Names() {
		v := maps.Clone(c)
		v[a.Key()] = value
		varied = append(varied, v)
	}
	return varied
}
