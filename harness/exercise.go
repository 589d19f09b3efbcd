package harness

import "strings"

// Exercise is a task's job as `bench check` sets it for a student's program.
type Exercise struct {
	// Job says what the program must print.
	Job string
	// Args are the flags with which `bench do` does that job, and so gives the expected output.
	Args []string
	// Agrees compares a program's output with the expected one.
	Agrees func(got, want []byte) error
	// Levels lists the graded inputs, easiest first.
	Levels []Level
	// Case is where a program that passes is timed against the ladder. Its check must be Agrees.
	Case func(Scale) Case
}

// Level is an input that catches one kind of mistake.
type Level struct {
	// Name is like "block edges". Hint says what the level is about, to a student who fails it.
	Name, Hint string
	// Header, if set, is the input's first line.
	Header string
	// Rows returns the input's rows, without their line ends. Any selection of them must be valid input too.
	Rows func() []string
	// Unended leaves out the last line end.
	Unended bool
	// Memory, if set, caps the program's anonymous memory. The rows then repeat until the input is larger than that.
	Memory int64
}

// Args returns the program and its arguments for one run. Unless the command
// names {output}, writesOutput is false, and its result is its standard output.
func (c Command) Args(inputPath, outputPath string) (args []string, writesOutput bool) {
	paths := strings.NewReplacer(input, inputPath, Output, outputPath)
	for _, arg := range c.args {
		args = append(args, paths.Replace(arg))
	}
	return args, mentionsOutput(c.args)
}
