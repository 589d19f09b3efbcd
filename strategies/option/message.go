// Package option lets the tasks name their options in errors and notices. A
// message names the Go field, as in "set NoHeader". A command line spells the
// same message with its flags, as in "set --no-header".
package option

import (
	"fmt"
	"slices"
	"strconv"
)

// Name is the name of a field in a task's options, such as "NoHeader".
type Name string

// To returns the option with a value, as its user would type that.
func (n Name) To(value any) Setting {
	return Setting{Name: n, Value: fmt.Sprint(value), HasValue: true}
}

// Setting is an option, with or without a value.
type Setting struct {
	Name     Name
	Value    string
	HasValue bool
}

// String spells the setting for a Go programmer.
func (s Setting) String() string {
	switch _, err := strconv.Atoi(s.Value); {
	case !s.HasValue:
		return string(s.Name)
	case err == nil:
		return fmt.Sprintf("%s to %s", s.Name, s.Value)
	default:
		return fmt.Sprintf("%s to %q", s.Name, s.Value)
	}
}

// A Speller says how users write a setting.
type Speller func(Setting) string

// Message is text that may name options. A task's result lists its notices as messages.
type Message struct {
	format string
	args   []any
}

// Messagef formats like [fmt.Errorf]. An argument that is a [Name] or a [Setting] is spelled when the message is shown.
func Messagef(format string, args ...any) Message { return Message{format, args} }

// String spells the message for a Go programmer.
func (m Message) String() string { return m.Spell(Setting.String) }

// Spell returns the text with each option as spell writes it.
func (m Message) Spell(spell Speller) string {
	args := slices.Clone(m.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Name:
			args[i] = spell(Setting{Name: arg})
		case Setting:
			args[i] = spell(arg)
		case Message:
			args[i] = arg.Spell(spell)
		case error:
			args[i] = spelledError(Spell(arg, spell))
		}
	}
	return fmt.Errorf(m.format, args...).Error()
}

// Names reports whether the message names the option.
func (m Message) Names(name Name) (found bool) {
	m.Spell(func(s Setting) string {
		found = found || s.Name == name
		return ""
	})
	return found
}

// spelledError stands for a wrapped error, so that %w has an error to format.
type spelledError string

func (e spelledError) Error() string { return string(e) }
