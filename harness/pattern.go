package harness

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

// matches reports whether each part of a pattern, such as "read=mmap/parse=s*",
// matches some part of a contender's name.
func matches(pattern, name string) bool {
	for part := range strings.SplitSeq(pattern, "/") {
		if !slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool { return matchesSegment(part, segment) }) {
			return false
		}
	}
	return true
}

// matchesSegment takes a glob for "axis=value", or for the value alone.
func matchesSegment(glob, segment string) bool {
	_, value, _ := strings.Cut(segment, "=")
	whole, _ := path.Match(glob, segment) // A malformed glob matches nothing.
	alone, _ := path.Match(glob, value)
	return whole || alone
}

// selectStrategies returns the full names that a user's pattern stands for. As in
// `bench do`, the axes that it leaves out keep their default, unless matrix is set.
func selectStrategies(space axis.Space, pattern string, matrix bool) ([]string, error) {
	switch pattern {
	case "", "default":
		return []string{space.Best}, nil
	case "ladder":
		return space.Ladder, nil
	}
	if slices.ContainsFunc(space.Optional, func(a axis.Axis) bool { return strings.Contains("/"+pattern, "/"+a.Key()+"=") }) {
		names, err := selectStrategies(space.Widened(), pattern, matrix)
		for i, name := range names {
			if choice, err := space.Parse(name); err == nil {
				names[i] = space.Name(choice)
			}
		}
		return names, err
	}
	all := slices.DeleteFunc(space.All(), func(name string) bool { return !matches(pattern, name) })
	if len(all) == 0 {
		if _, err := space.Parse(pattern); err != nil && !strings.ContainsAny(pattern, "*?[") {
			return nil, err
		}
		return nil, fmt.Errorf("%w: %q matches none; a name looks like %s", axis.ErrUnknown, pattern, space.Best)
	}
	nearest := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return straysFrom(space.Best, name, pattern) })
	if matrix || len(nearest) == 0 {
		return all, nil
	}
	return nearest, nil
}

// straysFrom reports whether name differs from best on an axis that the pattern does not speak of.
func straysFrom(best, name, pattern string) bool {
	parts, defaults := strings.Split(pattern, "/"), strings.Split(best, "/")
	return slices.ContainsFunc(strings.Split(name, "/"), func(segment string) bool {
		return !slices.Contains(defaults, segment) &&
			!slices.ContainsFunc(parts, func(part string) bool { return matchesSegment(part, segment) })
	})
}
