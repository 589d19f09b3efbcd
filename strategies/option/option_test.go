package option_test

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/option"
)

func TestSpellReachesWrappedErrors(t *testing.T) {
	cause := option.Errorf("%w; set %v", io.ErrUnexpectedEOF, option.Name("Quote").To("none"))
	err := errors.Join(fmt.Errorf("NoHeader.csv: %w", option.Errorf("%w, or %v", cause, option.Name("NoHeader"))), io.EOF)

	if got, want := err.Error(), "NoHeader.csv: unexpected EOF; set Quote to \"none\", or NoHeader\nEOF"; got != want {
		t.Errorf("Error() = %q, want %q", got, want)
	}
	got := option.Spell(err, func(s option.Setting) string { return "<" + string(s.Name) + s.Value + ">" })
	if want := "NoHeader.csv: unexpected EOF; set <Quotenone>, or <NoHeader>\nEOF"; got != want {
		t.Errorf("Spell = %q, want %q", got, want)
	}
	if !errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, option.ErrInvalid) {
		t.Errorf("%v must match its cause, and not ErrInvalid", err)
	}
	if !option.Asks(err, "Quote") || option.Asks(err, "Skip") {
		t.Errorf("%v must ask for Quote, and not for Skip", err)
	}
}

func TestCounts(t *testing.T) {
	for n, valid := range map[int]bool{-1: false, 0: true, 8: true, 9: false} {
		err := option.AtMost("Workers", n, 8)
		if (err == nil) != valid || errors.Is(err, option.ErrInvalid) == valid {
			t.Errorf("AtMost(%d, 8) = %v", n, err)
		}
	}
}

func TestAMessageKeepsItsOptionsInAnotherProcess(t *testing.T) {
	sent := option.Messagef("100%% of %s: %w, or %v", "a.csv", option.Errorf("set %v", option.Name("Quote").To("none")), option.Name("Skip"))
	var data bytes.Buffer
	var received option.Message
	if err := errors.Join(gob.NewEncoder(&data).Encode(sent), gob.NewDecoder(&data).Decode(&received)); err != nil {
		t.Fatal(err)
	}
	got := received.Spell(func(s option.Setting) string { return "<" + string(s.Name) + s.Value + ">" })
	if want := "100% of a.csv: set <Quotenone>, or <Skip>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
