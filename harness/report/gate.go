package report

import (
	"fmt"
	"io"

	"github.com/bulkbench/bulkbench/harness/record"
	"github.com/bulkbench/bulkbench/harness/report/doc"
	"github.com/bulkbench/bulkbench/harness/report/lesson"
)

// rangeSamples is how many old samples show a range that a new time can lie clearly outside of.
const rangeSamples = 3

// Gate prints the results that got worse, and returns their number. A slowdown
// counts if it is clear and above limit, a fraction.
func (c *Comparison) Gate(w io.Writer, limit float64) (regressions int, err error) {
	var found doc.List
	judged, untestable := 0, 0
	for _, m := range c.cases {
		for _, ch := range m.changes() {
			switch how := ch.regression(limit); {
			case how != "":
				found = append(found, doc.Textf("%s: `%s` %s.", m.first().title(), ch.either().Name, how))
			case !ch.gated() || !ch.comparable():
			case testable(ch.old.time, ch.new.time):
				judged++
			default:
				untestable++
			}
		}
	}
	blocks := []doc.Block{doc.Heading{Level: 2, Text: "Regressions"}, found}
	switch {
	case found != nil:
	case judged == 0:
		blocks = append(blocks, doc.Paragraph("None was found, but no time could be tested."))
	default:
		blocks = append(blocks, doc.Paragraph(doc.Textf("None over %s in %s.", round(digits(100*limit))+"%", plural(judged, "result"))))
	}
	if untestable > 0 {
		blocks = append(blocks, doc.Warning(doc.Textf(
			"%s had too few samples for any slowdown to be significant. Run both sides with `--count 6` or more.", plural(untestable, "result"))))
	}
	return len(found), doc.WriteText(w, blocks...)
}

func (c change) gated() bool { return c.either().underTest() }

// regression says how a result got worse, or returns "".
func (c change) regression(limit float64) string {
	turnedFaulty := c.new != nil && c.new.faulty() && (c.old == nil || c.old.Outcome != c.new.Outcome)
	switch {
	// A twin's time only repeats its strategy's, but a fault may show in one run of many.
	case turnedFaulty && (c.gated() || c.new.Kind == record.Twin):
		return fmt.Sprintf("is now %s", c.new.Outcome)
	case !c.gated() || c.old == nil || !c.old.finished():
		return ""
	case c.new == nil:
		return "is missing from the new run"
	case !c.new.finished():
		return fmt.Sprintf("is missing from the new run: %s", c.new.Outcome)
	case !c.comparable():
		return "ran on an input of another size, so its time is missing from the new run"
	case c.answerChanged():
		return "gives another answer than before on the same input"
	default:
		return c.slowdown(limit)
	}
}

// answerChanged catches what a run on the user's own input cannot: all of its contenders going wrong together.
func (c change) answerChanged() bool {
	return c.old.input() == c.new.input() && c.old.Answer != "" && c.new.Answer != "" && c.old.Answer != c.new.Answer
}

func (c change) slowdown(limit float64) string {
	before, after := c.old.time, c.new.time
	switch {
	case c.old.speedOver(c.new) <= 1+limit || judge(before, after, 1) == 0:
		return ""
	case testable(before, after):
		return fmt.Sprintf("is slower: %s (%s)", c.delta(lesson.Time), test(before, after))
	case len(before) >= rangeSamples:
		// The slower a contender gets, the fewer samples it is given, so the worst slowdowns are the least testable.
		return fmt.Sprintf("takes %s as long, beyond every old sample (n=%d+%d)", formatRatio(c.old.speedOver(c.new)), len(before), len(after))
	default:
		return ""
	}
}
