package lifecycle

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
)

var mockKinds = []string{"mock:index:Disk", "mock:index:Host"}

// programTrial is the update from one text of a program to another, with the mock package.
func programTrial(title, before, after string) trial {
	const resource = `{"inputProperties": {
		"fixed": {"type": "integer", "willReplaceOnChanges": true},
		"uses": {"type": "string", "willReplaceOnChanges": true},
		"free": {"type": "integer"}}}`
	types, _ := packages.Open(fmt.Sprintf(`{"name": "mock", "resources": {%q: %s, %q: %[2]s}}`, mockKinds[0], resource,
		mockKinds[1]))
	return trial{
		Title: title, Template: "Pulumi.yaml", platform: "pulumi", types: types,
		Before: map[string]string{"Pulumi.yaml": before}, After: map[string]string{"Pulumi.yaml": after},
	}
}

// A programmer edits a program. No name is ever used twice, and none starts with another.
type programmer struct {
	*rapid.T
	program []declared
	names   int
}

func (a *programmer) freshName() string {
	a.names++
	return fmt.Sprintf("r%03d", a.names)
}

// earlier draws the key of a resource before an index, or none.
func (a *programmer) earlier(index int) string {
	if at := rapid.IntRange(-1, index-1).Draw(a.T, "earlier"); at >= 0 {
		return a.program[at].key
	}
	return ""
}

func (a *programmer) flag() string {
	return rapid.SampledFrom([]string{"", "", "true", "false"}).Draw(a.T, "flag")
}

func (a *programmer) add() {
	a.program = append(a.program, declared{
		key: a.freshName(), kind: rapid.SampledFrom(mockKinds).Draw(a.T, "kind"),
		parent: a.earlier(len(a.program)), uses: a.earlier(len(a.program)), protect: a.flag(), retain: a.flag(),
	})
}

// redirect makes all that names one key name another, or nothing.
func (a *programmer) redirect(from, to string) {
	for i := range a.program {
		for _, key := range []*string{&a.program[i].key, &a.program[i].parent, &a.program[i].uses} {
			if *key == from {
				*key = to
			}
		}
	}
}

var programEdits = map[string]func(a *programmer, at int){
	"add":      func(a *programmer, _ int) { a.add() },
	"fixed":    func(a *programmer, at int) { a.program[at].fixed++ },
	"free":     func(a *programmer, at int) { a.program[at].free++ },
	"protect":  func(a *programmer, at int) { a.program[at].protect = a.flag() },
	"retain":   func(a *programmer, at int) { a.program[at].retain = a.flag() },
	"uses":     func(a *programmer, at int) { a.program[at].uses = a.earlier(at) },
	"reparent": func(a *programmer, at int) { a.program[at].parent = a.earlier(at) },
	"retype":   func(a *programmer, at int) { a.program[at].kind = rapid.SampledFrom(mockKinds).Draw(a.T, "kind") },
	"rekey":    func(a *programmer, at int) { a.redirect(a.program[at].key, a.freshName()) },
	"rename":   func(a *programmer, at int) { a.program[at].name = a.freshName() },
	"pin name": func(a *programmer, at int) { a.program[at].name = a.program[at].urnName() },
	"tidy":     func(a *programmer, at int) { a.program[at].aliases = nil },
	"remove": func(a *programmer, at int) {
		key := a.program[at].key
		a.program = slices.Delete(a.program, at, at+1)
		a.redirect(key, "")
	},
}

// edit makes one edit, perhaps with an alias of what the resource was, and returns its name.
func (a *programmer) edit() string {
	if len(a.program) == 0 {
		a.add()
		return "add"
	}
	name := rapid.SampledFrom(keys(programEdits)).Draw(a.T, "edit")
	at := rapid.IntRange(0, len(a.program)-1).Draw(a.T, "resource")
	was := a.program[at]
	programEdits[name](a, at)
	if name != "remove" && rapid.Bool().Draw(a.T, "aliased") {
		alias := formerly{name: was.urnName(), kind: was.kind, noParent: was.parent == ""}
		a.program[at].aliases = append(slices.Clip(a.program[at].aliases), alias)
		name += " with an alias"
	}
	return name + " " + was.key
}

// eachProgramUpdate draws a program and a run of updates to it, and gives each with what the model engine does.
func eachProgramUpdate(t *rapid.T, visit func(c trial, want actions)) {
	a := &programmer{T: t}
	for range rapid.IntRange(1, 6).Draw(t, "resources") {
		a.add()
	}
	var e engine
	e.up(a.program)
	for range rapid.IntRange(1, 6).Draw(t, "updates") {
		before := programText(a.program)
		var edits []string
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			edits = append(edits, a.edit())
		}
		visit(programTrial(strings.Join(edits, ", "), before, programText(a.program)), e.up(a.program))
	}
}

func TestAProgramsPlanIsWhatTheModelEngineDoes(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		eachProgramUpdate(t, func(c trial, want actions) {
			result := accepted(t, c)
			if got := planned(result); !maps.Equal(got, want) {
				t.Fatalf("the plan is %v, want %v\n%s", got, want, c.archive(want))
			}
			told := map[string]bool{}
			for _, d := range planFindings(result) {
				told[d.Address] = true
				for _, loss := range d.Losses {
					told[loss.Address] = true
				}
			}
			for key, action := range want {
				if (action == "replace" || action == "delete") && !told[key] {
					t.Fatalf("no finding tells of %s\n%s", key, c.archive(want))
				}
			}
		})
	})
}

func TestTheFixOfARenameKeepsTheResource(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		a := &programmer{T: t}
		for range rapid.IntRange(1, 5).Draw(t, "resources") {
			a.add()
		}
		at := rapid.IntRange(0, len(a.program)-1).Draw(t, "resource")
		a.program[at].retain = "false"
		if rapid.Bool().Draw(t, "has an alias") {
			a.program[at].aliases = []formerly{{name: a.freshName()}}
		}
		before := programText(a.program)
		edit := rapid.SampledFrom([]string{"rekey", "rename", "reparent"}).Draw(t, "edit")
		programEdits[edit](a, at)
		c := programTrial(edit, before, programText(a.program))
		findings := planFindings(accepted(t, c))
		if len(findings) == 0 {
			return // The new parent has the type of the old.
		}
		first := slices.IndexFunc(findings, func(d model.Diagnostic) bool { return len(d.Fixes) > 0 })
		if first < 0 {
			t.Fatalf("no fix is offered\n%s", c.archive(nil))
		}
		text := c.After[c.Template]
		fix := findings[first].Fixes[0].Edits[0]
		c.After[c.Template] = text[:fix.Span.Start] + fix.Text + text[fix.Span.End:]
		if got := planned(accepted(t, c)); len(got) > 0 {
			t.Fatalf("after the fix the plan is %v\n%s", got, c.archive(nil))
		}
	})
}

// BenchmarkProgram plans one edit to a program of 200 resources, from its text. That should take at most three times
// as long as "parse", which only parses both versions.
func BenchmarkProgram(b *testing.B) {
	var program []declared
	for i := range 200 {
		r := declared{key: fmt.Sprintf("r%03d", i), kind: mockKinds[i%2], fixed: i, free: i}
		if i%10 > 0 {
			r.uses = program[i-1].key
		}
		if i%5 == 0 {
			r.protect = "false"
		}
		program = append(program, r)
	}
	before := programText(program)
	program[100].fixed++
	c := programTrial("", before, programText(program))
	b.Run("parse", func(b *testing.B) {
		for b.Loop() {
			for _, files := range []map[string]string{c.Before, c.After} {
				syntax.Parse(source.NewFile(c.Template, files[c.Template]), syntax.Verbatim)
			}
		}
	})
	b.Run("plan", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			if changes := len(c.run().Plan.Changes); changes != 10 {
				b.Fatalf("%d changes", changes)
			}
		}
	})
}
