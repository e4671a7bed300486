package lint_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"stack-lint/engine"
	"stack-lint/internal/marker"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md")

func TestRuleExamples(t *testing.T) {
	for _, rule := range engine.Rules() {
		if rule.Name == "internal-error" {
			continue
		}
		t.Run(rule.Name, func(t *testing.T) {
			t.Parallel()
			if !strings.Contains(rule.Example, "^ "+rule.Name) {
				t.Fatalf("the example marks no finding of the rule:\n%s", rule.Example)
			}
			a := marker.Parse(rule.Example)
			p := &project{t: t, dir: a.Checkout(t)}
			for _, problem := range a.Compare(p.json("check").Diagnostics) {
				t.Error(problem)
			}
		})
	}
}

func TestEveryRuleIsDescribed(t *testing.T) {
	paths, _ := filepath.Glob("../internal/model/rules*.go")
	var declarations []byte
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		declarations = append(declarations, text...)
	}
	undescribed := map[string]bool{}
	for _, match := range regexp.MustCompile(`Rule\w+ += "(.*)"`).FindAllStringSubmatch(string(declarations), -1) {
		undescribed[match[1]] = true
	}
	for _, rule := range engine.Rules() {
		if !undescribed[rule.Name] || rule.Summary == "" || rule.Reason == "" {
			t.Errorf("%s is not a rule, or lacks a summary or a reason", rule.Name)
		}
		delete(undescribed, rule.Name)
	}
	if len(undescribed) > 0 {
		t.Errorf("no archive in internal/stack/rules/docs describes %v", undescribed)
	}
}

const rulesIntroduction = `# Rules

<!-- Written by "go test ./lint -run TestRulesPage -update" from internal/stack/rules/docs. -->

An **error** is refused by the engine, or certainly fails the stack midway. A **warning** is a loss,
or is accepted and almost surely a mistake. **Info** needs no action.

The table gives each rule's usual severity. A fault that is not certain is a warning instead: in Heat, one behind
a condition that is false or not known, or in an output; in Heat and CloudFormation, one in a default that the engine
does not check up front; in Terraform and Pulumi, one that rests on a schema which may not be the one in use.
[Configuration](configuration.md) changes severities and ignores findings.

` + "`stack-lint rules NAME`" + ` prints the same as this page. Each example is a small project: a line ` + "`-- NAME --`" + ` starts a file,
` + "`before/NAME`" + ` is its old version, and a comment with carets marks the finding on the line above. The tests run every example.

| Rule | Severity | Finds |
|---|---|---|
`

func TestRulesPage(t *testing.T) {
	var table, sections strings.Builder
	for _, rule := range engine.Rules() {
		fmt.Fprintf(&table, "| [%s](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, rule.Summary)
		fmt.Fprintf(&sections, "\n## %s\n\n%s %s\n", rule.Name, rule.Summary, rule.Reason)
		if rule.Example != "" {
			fmt.Fprintf(&sections, "\n```yaml\n%s```\n", rule.Example)
		}
	}
	const path = "../docs/rules.md"
	want := rulesIntroduction + table.String() + sections.String()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run: go test ./lint -run TestRulesPage -update", path, err)
	}
}
