package option

import (
	"errors"
	"strings"
)

// ErrInvalid matches the errors of options that no input could meet.
var ErrInvalid = errors.New("invalid options")

// Error is a fault that an option causes or would mend.
type Error struct {
	Message
	invalid bool
}

// Errorf returns an [*Error] about the input. It formats like [Messagef], and wraps the errors among args.
func Errorf(format string, args ...any) error { return &Error{Message: Messagef(format, args...)} }

// Invalidf is [Errorf] for options that no input could meet. The error matches [ErrInvalid].
func Invalidf(format string, args ...any) error {
	return &Error{Message: Messagef(format, args...), invalid: true}
}

func (e *Error) Error() string { return e.String() }

// Is makes the errors of [Invalidf] match [ErrInvalid].
func (e *Error) Is(target error) bool { return e.invalid && target == ErrInvalid }

// Unwrap returns the errors that the message holds.
func (e *Error) Unwrap() []error {
	var causes []error
	for _, arg := range e.args {
		if cause, ok := arg.(error); ok {
			causes = append(causes, cause)
		}
	}
	return causes
}

// Spell returns the text of err, with the options in every [*Error] that it wraps as spell writes them.
func Spell(err error, spell Speller) string {
	var causes []error
	switch err := err.(type) { //nolint:errorlint // This walks the tree itself.
	case *Error:
		return err.Spell(spell)
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	}
	text := err.Error()
	for _, cause := range causes {
		if cause != nil {
			text = strings.Replace(text, cause.Error(), Spell(cause, spell), 1)
		}
	}
	return text
}

// Asks reports whether err names the option as its cause or remedy.
func Asks(err error, name Name) bool {
	return err != nil && Messagef("%w", err).Names(name)
}

// NotNegative refuses a negative count. In every task, zero means the default.
func NotNegative[N ~int | ~int64](name Name, n N) error {
	if n < 0 {
		return Invalidf("%v cannot be negative", name)
	}
	return nil
}

// AtMost refuses a count that is negative or above limit.
func AtMost[N ~int | ~int64](name Name, n, limit N) error {
	if n > limit {
		return Invalidf("%v is at most %d, not %d", name, limit, n)
	}
	return NotNegative(name, n)
}
