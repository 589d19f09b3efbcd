package harness

import (
	"slices"

	"github.com/bulkbench/bulkbench/harness/record"
)

// withStrategies spells out a case's strategies, and widens its budget if the user asked for more of them.
func (s Selection) withStrategies(task Task, c Case) (Case, error) {
	if task.Strategies.Best == "" {
		return c, nil
	}
	usual := c.Strategies
	if usual == nil && s.Shapes {
		usual = []string{"default"}
	} else if usual == nil {
		usual = slices.Concat(task.Strategies.Ladder, task.Strategies.Neighbours())
	}
	for _, question := range c.Questions {
		usual = slices.Concat(usual, question.Strategies)
	}
	names, err := c.expand(task, usual, false)
	if err != nil || len(names) == 0 {
		c.Strategies = nil
		return c, err
	}
	c.Strategies = names
	switch {
	case len(s.Strategies) > 0:
		c.Strategies, err = c.expand(task, s.Strategies, s.Matrix)
	case (s.Against != "" || len(s.Engines) > 0) && !s.Matrix:
		c.Strategies, err = c.expand(task, []string{"default"}, false)
	case s.Matrix && !c.Side:
		c.Strategies, err = c.expand(task, append(slices.Clip(names), "*"), true)
	}
	if s.OwnData() {
		c.Budget = max(c.Budget, ownBudget)
		// The simplest strategy gives the answer that the others must match.
		if !slices.Contains(c.Strategies, names[0]) && s.Against == "" {
			c.Strategies = slices.Insert(c.Strategies, 0, names[0])
		}
	}
	c.Budget = scaled(c.Budget, max(1, float64(len(c.Strategies)+len(s.Commands))/float64(len(names))))
	c.Questions = c.answerable(task)
	return c, err
}

// answerable spells out the strategies of the case's questions, and leaves out a question if some are not timed.
func (c Case) answerable(task Task) (questions []record.Question) {
	for _, question := range c.Questions {
		question.Strategies, _ = c.expand(task, question.Strategies, false) // They were expanded with the case's own.
		if !slices.ContainsFunc(question.Strategies, func(name string) bool { return !slices.Contains(c.Strategies, name) }) {
			questions = append(questions, question)
		}
	}
	return questions
}

// expand turns patterns into full names, without repeats or those that the case skips.
func (c Case) expand(task Task, patterns []string, matrix bool) ([]string, error) {
	var names []string
	for _, pattern := range patterns {
		selected, err := selectStrategies(task.Strategies, pattern, matrix)
		if err != nil {
			return nil, err
		}
		for _, name := range selected {
			skipped := slices.ContainsFunc(c.Skip, func(skip string) bool { return matches(skip, name) })
			if !skipped && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names, nil
}
