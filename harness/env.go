package harness

import (
	"context"
	"errors"
	"slices"
)

// Env is what a case may use while it is open.
type Env struct {
	// DataDir is where fixtures are cached from run to run.
	DataDir string
	// TempDir is a folder on the same disk that goes when the task is done.
	TempDir string
	Scale   Scale
	// Seed is for the fixtures.
	Seed uint64

	// shared is in the order that the starts returned, so a value comes after those it needs.
	shared   []*sharedValue
	starting *sharedValue
	checks   []func(context.Context) error
}

// Need names something that the open case relies on, such as a server. When a contender
// fails and so does check, the run stops without blaming it, and can be resumed.
func (e *Env) Need(check func(context.Context) error) { e.checks = append(e.checks, check) }

type sharedValue struct {
	key    string
	value  any
	stop   func() error
	needs  []*sharedValue
	wanted bool
}

// Share returns what start made for this key, such as a server or a filled
// table, and calls start only if there is none. The value, and any that start
// asked for in turn, live on while consecutive cases ask for it. Then, or
// after an interrupt, stop is called if it is not nil.
func Share[T any](env *Env, key string, start func() (value T, stop func() error, err error)) (T, error) {
	asker := env.starting
	i := slices.IndexFunc(env.shared, func(s *sharedValue) bool { return s.key == key })
	if i < 0 {
		s := &sharedValue{key: key}
		env.starting = s
		value, stop, err := start()
		env.starting = asker
		if err != nil {
			return value, err
		}
		s.value, s.stop = value, stop
		i, env.shared = len(env.shared), append(env.shared, s)
	}
	s := env.shared[i]
	s.want()
	if asker != nil {
		asker.needs = append(asker.needs, s)
	}
	return s.value.(T), nil
}

func (s *sharedValue) want() {
	s.wanted = true
	for _, needed := range s.needs {
		needed.want()
	}
}

// stopUnwanted stops the shared values that nobody has asked for since its last
// call, newest first, so that an idle server does not disturb another's timings.
func (e *Env) stopUnwanted() error {
	var err error
	for _, s := range slices.Backward(e.shared) {
		if !s.wanted && s.stop != nil {
			err = errors.Join(err, s.stop())
		}
	}
	e.shared = slices.DeleteFunc(e.shared, func(s *sharedValue) bool { return !s.wanted })
	for _, s := range e.shared {
		s.wanted = false
	}
	return err
}

func (e *Env) stopAll() error {
	for _, s := range e.shared {
		s.wanted = false
	}
	return e.stopUnwanted()
}
