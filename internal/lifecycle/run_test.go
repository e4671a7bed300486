package lifecycle

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/model"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/schema"
)

// TestMain makes the run repeatable. Flags on the command line win: -rapid.seed=0 -rapid.checks=5000 explores.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true", "rapid.shrinktime": "10s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func (w *world) environment() string {
	if w.heat() {
		return "env.yaml"
	}
	return "parameters.json"
}

// A trial is an update as files. Its JSON is a case for the oracle.
type trial struct {
	Title        string            `json:"id"`
	Template     string            `json:"template"`
	Environments []string          `json:"environments"`
	Before       map[string]string `json:"before"`
	After        map[string]string `json:"after"`
	// Blind is that of the model's outcome.
	Blind bool `json:"blind"`

	platform string
	types    schema.Provider
	// masked parameters have no known value; given ones are as with --parameter.
	masked []string
	given  map[string]string
}

func (u update) trial() trial {
	files := (*project).cfnFiles
	if u.after.heat() {
		files = (*project).hotFiles
	}
	return trial{
		Title: u.edits, Template: "stack.yaml", Environments: []string{u.after.environment()},
		Before: files(u.before), After: files(u.after), platform: u.after.platform, types: u.after.types,
	}
}

func absolute(name string) string { return filepath.Join(os.TempDir(), "project", name) }

func (c trial) run() *stack.Result { return stack.Run(c.request()) }

func (c trial) request() stack.Request {
	version := func(files map[string]string) stack.Version {
		memory := source.Memory{}
		for name, text := range files {
			memory[absolute(name)] = text
		}
		v := stack.Version{Files: memory, Template: absolute(c.Template), Masked: c.masked, Parameters: c.given}
		for _, name := range c.Environments {
			v.Environments = append(v.Environments, absolute(name))
		}
		return v
	}
	old := version(c.Before)
	return stack.Request{Platform: platform.Named(c.platform), Types: c.types, New: version(c.After), Old: &old, Unedited: true, Stated: true}
}

// actions maps the address of each resource that changes to what happens to it.
type actions map[string]string

func planned(result *stack.Result) actions {
	found := actions{}
	for _, change := range result.Plan.Changes {
		found[change.Address] = change.Action.String()
	}
	return found
}

func planFindings(result *stack.Result) []model.Diagnostic {
	rules := []string{model.RuleReplacement, model.RulePossibleReplacement, model.RuleDeletion, model.RuleForbiddenUpdate, model.RuleRebuild}
	return slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d model.Diagnostic) bool { return !slices.Contains(rules, d.Rule) })
}

// archive writes the trial as a marker test that expects a plan, and the findings that it has now.
func (c trial) archive(want actions) string {
	var out strings.Builder
	section := func(name, text string) { fmt.Fprintf(&out, "-- %s --\n%s\n", name, strings.TrimSuffix(text, "\n")) }
	fmt.Fprintf(&out, "Edits: %s.\n", c.Title)
	args := []string{"--platform", c.platform}
	for _, name := range c.Environments {
		args = append(args, "-e", name)
	}
	for _, name := range keys(c.given) {
		args = append(args, "--parameter", name+"="+c.given[name])
	}
	section("args", strings.Join(append(args, c.Template), " "))
	if c.types != nil {
		for _, name := range c.types.Types() {
			if rest, ok := strings.CutPrefix(name, "Mock::Cloud::"); ok {
				section(".stack-lint/schemas/"+rest+".json", string(schema.Encode(c.types.Schema(name))))
			}
		}
	}
	for _, name := range keys(c.Before) {
		if c.Before[name] != c.After[name] {
			section("before/"+name, c.Before[name])
		}
	}
	findings := c.run().Diagnostics
	for _, name := range keys(c.After) {
		section(name, marked(name, c.After[name], findings))
	}
	if added := slices.DeleteFunc(keys(c.After), func(name string) bool { return c.Before[name] != "" }); len(added) > 0 {
		section("new", strings.Join(added, "\n"))
	}
	out.WriteString("-- plan --\n")
	for _, address := range slices.Sorted(maps.Keys(want)) {
		if want[address] != "none" {
			fmt.Fprintln(&out, want[address], address)
		}
	}
	return out.String()
}

func marked(name, text string, findings []model.Diagnostic) string {
	var out strings.Builder
	start := 0
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		for _, d := range findings {
			if column := int(d.Span.Start) - start; d.Span.File.Path == absolute(name) && column >= 0 && column < len(line) {
				carets := strings.Repeat(" ", column) + strings.Repeat("^", max(len(d.Span.Text()), 1))
				fmt.Fprintf(&out, "#%s %s: %s\n", carets[1:], d.Rule, d.Text())
			}
		}
		start += len(line)
	}
	return out.String()
}
