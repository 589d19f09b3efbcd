package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// longestMessage is how many characters of a message are kept. They are counted last, as half a secret would not be recognised.
const longestMessage = 400

// newScrubber returns a function that makes a program's message fit to be shared. It
// takes out the names of hosts and what redact hides, and cuts absolute paths down to their last element.
func newScrubber(paths, hosts []string, redact func(string) string) func(string) string {
	// Known paths go first, longest first, since they may hold spaces.
	home, _ := os.UserHomeDir()
	paths = append(slices.Clone(paths), home)
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, path := range paths {
		if dir := filepath.Dir(path); filepath.IsAbs(path) && dir != filepath.Dir(dir) {
			pairs = append(pairs, path, "/"+strings.ReplaceAll(filepath.Base(path), " ", "_"))
		}
	}
	known := strings.NewReplacer(pairs...)
	folders := regexp.MustCompile(`(^|[\s"'\x60‘“(=\[{<>,;|]|\\t|: ?)(?:[A-Za-z]:\\|/)(?:[^\s"'/\\]*[/\\])*([^\s"'/\\])`)

	own, _ := os.Hostname()
	var hidden []*regexp.Regexp
	for _, host := range append(slices.Clone(hosts), own) {
		if host != "" {
			hidden = append(hidden, regexp.MustCompile(`(^|[^\pL\pN])`+regexp.QuoteMeta(strings.ToValidUTF8(host, "\uFFFD"))+`($|[^\pL\pN])`))
		}
	}
	return func(text string) string {
		if redact != nil {
			text = redact(text)
		}
		text = folders.ReplaceAllString(known.Replace(strings.ToValidUTF8(text, "\uFFFD")), "$1$2")
		for _, host := range hidden {
			text = host.ReplaceAllString(text, "${1}HOST$2")
		}
		return fmt.Sprintf("%.*s", longestMessage, text)
	}
}

func (r *runner) scrubAll(texts []string) (scrubbed []string) {
	for _, text := range texts {
		scrubbed = append(scrubbed, r.scrub(text))
	}
	return scrubbed
}

// shareableArgs returns a workload's arguments as advice may show them. The user's
// own flags stay as they were typed, and so do their inputs below the current folder.
func (r *runner) shareableArgs(w *Workload) (args []string) {
	here, _ := os.Getwd() // Without it, no path counts as below it.
	for _, arg := range w.Args {
		relative, err := filepath.Rel(here, arg)
		own := slices.Contains(r.plan.selection.Inputs, arg)
		switch {
		case own && err == nil && filepath.IsLocal(relative) && !strings.HasPrefix(relative, "-"):
			arg = relative
		case own:
			arg = filepath.Base(arg)
		case !slices.Contains(r.plan.selection.Flags, arg):
			arg = r.scrub(arg)
		}
		args = append(args, arg)
	}
	return append(args, w.EnvArgs...)
}
