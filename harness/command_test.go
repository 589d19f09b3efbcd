//go:build unix

package harness

import (
	"os/exec"
	"strings"
	"testing"
)

func TestAPathStaysOneArgument(t *testing.T) {
	const path = `/a b/it's "$(echo x)" * 数据;.csv`
	for _, line := range []string{
		`printf [%s] {input}`,
		`printf '[%s]' {input}`,
		`printf '[%s]' "{input}"`,
		`printf '[%s]' '{input}'`,
		`printf '[%s]' {input} | cat`,
		`printf '[%s]' "{input}" | cat`,
		`printf '[%s]' '{input}' | cat`,
		`printf "[%s]" {output} && : \" {input}`,
		`LC_ALL=C printf '[%s]' {input}`,
	} {
		command, err := ParseCommand("mine=" + line)
		if err != nil {
			t.Fatal(err)
		}
		var args []string
		for _, arg := range command.args {
			args = append(args, strings.NewReplacer(input, path, Output, path).Replace(arg))
		}
		got, err := exec.CommandContext(t.Context(), args[0], args[1:]...).Output()
		if err != nil || string(got) != "["+path+"]" {
			t.Errorf("%s printed %s (%v)", line, got, err)
		}
		if mentionsOutput(command.args) != strings.Contains(line, Output) {
			t.Errorf("%s became %q", line, command.args)
		}
	}
}

func TestMalformedCommands(t *testing.T) {
	for _, text := range []string{"", "sort {input}", "=sort", "mine=", "mine= ", "sort --key=2 {input}", "a/b=c", "mine=sort 'x"} {
		if _, err := ParseCommand(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
