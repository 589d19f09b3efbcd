package harness

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkbench/bulkbench/strategies/axis"
)

func planOf(t *testing.T, task Task, s Selection) []Case {
	t.Helper()
	plan, err := NewPlan([]Task{task}, s)
	if err != nil {
		t.Fatal(err)
	}
	return plan.tasks[0].cases
}

func TestPatterns(t *testing.T) {
	for _, test := range []struct {
		pattern string
		matrix  bool
		want    []string
	}{
		{"default", false, []string{best}},
		{"ladder", false, []string{naive, rung, best}},
		{naive, false, []string{naive}},
		{"sum=loop/read=slow", false, []string{naive}},
		{"read=slow", false, []string{other}},
		{"slow", false, []string{other}},
		{"read=slow", true, []string{naive, other}},
		{"sum=*", false, []string{rung, best}},
		{"*", false, []string{naive, other, rung, best}},
	} {
		got := planOf(t, sumTask(nil), Selection{Strategies: []string{test.pattern}, Matrix: test.matrix})[0].Strategies
		if !slices.Equal(got, test.want) {
			t.Errorf("%q (matrix %v) gives %v, want %v", test.pattern, test.matrix, got, test.want)
		}
	}
}

func TestEachCaseChoosesItsField(t *testing.T) {
	task := withCases(sumTask(nil),
		func(c *Case) { c.Strategies, c.Skip = []string{"default"}, []string{naive} },
		func(c *Case) { c.Name, c.Side, c.Strategies = "lesson", true, []string{"sum=loop"} })
	task.Shapes = func(Request) []Case { return []Case{{Name: "odd"}} }
	for name, test := range map[string]struct {
		Selection
		want [][]string
	}{
		"usual":     {Selection{}, [][]string{{best}, {rung}}},
		"matrix":    {Selection{Matrix: true}, [][]string{{best, other, rung}, {rung}}},
		"chosen":    {Selection{Strategies: []string{"ladder"}}, [][]string{{rung, best}}},
		"one case":  {Selection{Cases: []string{"les*"}}, [][]string{{rung}}},
		"shapes":    {Selection{Shapes: true}, [][]string{{best}}},
		"own input": {Selection{Request: Request{Inputs: []string{"x"}}, Strategies: []string{"default"}}, [][]string{{naive, best}}},
	} {
		var got [][]string
		for _, c := range planOf(t, task, test.Selection) {
			got = append(got, c.Strategies)
		}
		if !slices.EqualFunc(got, test.want, slices.Equal) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestSweepsMultiplyAndMergeCases(t *testing.T) {
	task := withCases(sumTask(nil), func(*Case) {}, func(c *Case) { c.Params.Memory = 1e6 })
	cases := planOf(t, task, Selection{Sweep: Sweep{Size: []int64{500, 4000}, Memory: []int64{64e6}, Cold: []bool{false, true}}})
	var labels []string
	for _, c := range cases {
		labels = append(labels, c.label()+" "+c.Budget.String())
	}
	want := []string{
		"plain/size=500/memory=64MB 1m0s", "plain/size=500/memory=64MB/cache=cold 1m0s",
		"plain/size=4k/memory=64MB 4m0s", "plain/size=4k/memory=64MB/cache=cold 4m0s",
	}
	if !slices.Equal(labels, want) {
		t.Errorf("got  %q\nwant %q", labels, want)
	}
}

func TestSenselessSelectionsAreRefused(t *testing.T) {
	for want, s := range map[string]Selection{
		"read is one of slow, fast": {Strategies: []string{"read=quick"}},
		"matches none":              {Strategies: []string{"read=q*"}},
		"the cases are plain":       {Cases: []string{"fancy"}},
		"no --batch-size":           {Sweep: Sweep{BatchSize: []int{1}}},
		"cannot go with your own":   {Request: Request{Inputs: []string{"x"}}, Sweep: Sweep{Size: []int64{1}}},
	} {
		if _, err := NewPlan([]Task{sumTask(nil)}, s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFullScaleDoesNotAddUpItsFixtures(t *testing.T) {
	sized := func(name string, cold bool) func(*Case) {
		return func(c *Case) { c.Name, c.Params, c.Disk = name, Params{Size: 10, Cold: cold}, 3 }
	}
	task := withCases(sumTask(nil), sized("a", false), sized("a", true), sized("b", false), sized("c", false))
	for scale, want := range map[Scale]int64{Small: 33, Full: 20} {
		plan, err := NewPlan([]Task{task}, Selection{Request: Request{Scale: scale}})
		if err != nil || plan.Disk() != want {
			t.Errorf("%s needs %d (%v), want %d", scale, plan.Disk(), err, want)
		}
	}
}

func TestAnOptionalAxisIsNamedOnlyAwayFromItsDefault(t *testing.T) {
	space := sumTask(nil).Strategies
	space.Optional = []axis.Axis{axisOf("unzip", "plain", "tuned")}
	for pattern, want := range map[string][]string{
		"unzip=*":               {best + "/unzip=plain", best},
		"read=slow/unzip=tuned": {other},
		"read=*":                {other, best},
	} {
		if got, err := selectStrategies(space, pattern, false); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %v, %v; want %v", pattern, got, err, want)
		}
	}
	if choice, err := space.Parse(naive); err != nil || choice["unzip"] != "tuned" {
		t.Errorf("a name without it gives %v, %v", choice, err)
	}
}
