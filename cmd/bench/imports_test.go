package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const modulePath = "github.com/bulkbench/bulkbench/"

// importRule says that no package in from may reach one in never, even indirectly.
// A name covers the packages below it too, unless it ends in "$".
type importRule struct {
	why         string
	from, never []string
	except      []string // taken out of from
	allow       []string // taken out of never
}

func importRules() []importRule {
	tasks := []string{
		"strategies/groupby", "strategies/groupmax", "strategies/ticks", "strategies/topip",
		"strategies/merge", "strategies/load", "strategies/export",
	}
	drivers := []string{"modernc.org/sqlite", "github.com/jackc/pgx", "github.com/go-sql-driver/mysql"}
	rules := []importRule{
		{why: "strategies are libraries", from: []string{"strategies"}, never: []string{"harness", "datagen", "docs"}},
		{
			why:  "answers share no code with strategies",
			from: []string{"datagen"}, never: []string{"strategies", "harness"}, allow: []string{"strategies/option", "strategies/outfile"},
		},
		{
			why:  "only the suite knows the tasks",
			from: []string{"harness"}, except: []string{"harness/suite"}, never: append([]string{"harness/suite"}, tasks...),
		},
		{
			why:  "only a program that asks for S3 links its client",
			from: []string{"strategies"}, except: []string{"strategies/s3"}, never: []string{"github.com/aws"},
		},
		{
			why:  "work on files links no database driver",
			from: []string{"strategies", "harness$", "harness/report"}, never: drivers,
			except: []string{"strategies/load", "strategies/export", "strategies/database"},
		},
		{why: "each driver has a package of its own", from: []string{"strategies/database$"}, never: drivers},
	}
	for _, task := range tasks {
		rules = append(rules, importRule{
			why: "nothing in strategies imports a task", from: []string{"strategies"}, except: []string{task}, never: []string{task},
		})
	}
	return rules
}

func covers(names []string, pkg string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return pkg+"$" == name || strings.HasPrefix(pkg+"/", name+"/")
	})
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps",
		"-f", `{{.ImportPath}} {{join .Deps " "}}`, modulePath+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := strings.ReplaceAll(string(out), modulePath, "")
	for _, rule := range importRules() {
		checked := 0
		for line := range strings.Lines(graph) {
			names := strings.Fields(line)
			if !covers(rule.from, names[0]) || covers(rule.except, names[0]) {
				continue
			}
			checked++
			for _, dep := range names[1:] {
				if covers(rule.never, dep) && !covers(rule.allow, dep) {
					t.Errorf("%s reaches %s, but %s", names[0], dep, rule.why)
				}
			}
		}
		if checked == 0 {
			t.Errorf("no package falls under the rule that %s", rule.why)
		}
	}
}
