package harness

import (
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

	shared   []*sharedValue
	cleanups []func() error
}

type sharedValue struct {
	key    string
	value  any
	stop   func() error
	wanted bool
}

// Share returns what start made for this key, such as a server or a filled
// table, and calls start only if there is none. The value lives on while
// consecutive cases ask for it. Then, or after an interrupt, stop is called.
func Share[T any](env *Env, key string, start func() (value T, stop func() error, err error)) (T, error) {
	if i := slices.IndexFunc(env.shared, func(s *sharedValue) bool { return s.key == key }); i >= 0 {
		env.shared[i].wanted = true
		return env.shared[i].value.(T), nil
	}
	value, stop, err := start()
	if err == nil {
		env.shared = append(env.shared, &sharedValue{key, value, stop, true})
	}
	return value, err
}

// AfterTask has f called when the task's last case is done.
func (e *Env) AfterTask(f func() error) { e.cleanups = append(e.cleanups, f) }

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
