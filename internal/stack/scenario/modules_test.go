package scenario_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/platform/terraform"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/load"
	"stack-lint/internal/stack/plan"
)

// moduleValues has values for each variable of a generated module, enough to reach all that its expressions tell apart.
var moduleValues = map[string][]string{
	"on":    {"true", "false"},
	"mode":  {"a", "b", "c"},
	"size":  {"0", "1", "2"},
	"zones": {"[]", `["x"]`, `["z"]`, `["x", "z"]`, `["z", "w"]`},
	"disks": {
		"{}", "{k = {}}", `{k = {kind = "a"}}`, `{k = {kind = "z"}}`,
		"{k = {big = true}}", `{k = {kind = "a", big = true}}`,
	},
}

const moduleVariables = `
variable "on" {
  type    = bool
  default = %s
}
variable "mode" {
  type    = string
  default = %s
  validation {
    condition     = contains(["a", "b", "c"], var.mode)
    error_message = "No."
  }
}
variable "size" {
  type    = number
  default = 0
  validation {
    condition     = var.size >= 0 && var.size <= 2
    error_message = "No."
  }
}
variable "zones" {
  type    = list(string)
  default = []
}
variable "disks" {
  type    = map(object({ kind = optional(string, %s), big = optional(bool, false) }))
  default = {}
}
`

func (g generator) moduleTest(depth int) string {
	switch kind := g.IntN(6); {
	case depth == 0 || kind < 3:
		return g.oneOf("var.on", "var.on == false", `var.mode == "b"`, `var.mode != "a"`, `var.mode == "never"`,
			`contains(["b", "c"], var.mode)`, "var.size > 0", "var.size >= 1", "var.size < 2", "var.size > 5",
			"length(var.zones) > 0", "length(var.zones) != 0", "length(var.zones) > 1", `contains(var.zones, "x")`,
			"length(var.disks) == 0", "can(var.zones[0])")
	case kind == 3:
		return "!(" + g.moduleTest(depth-1) + ")"
	}
	return "(" + g.moduleTest(depth-1) + g.oneOf(" && ", " || ") + g.moduleTest(depth-1) + ")"
}

func (g generator) moduleValue(depth int, more ...string) string {
	if depth > 0 && g.IntN(2) == 0 {
		test := g.oneOf("local.c0", "local.c1", g.moduleTest(0))
		return fmt.Sprintf("(%s ? %s : %s)", test, g.moduleValue(depth-1, more...), g.moduleValue(depth-1, more...))
	}
	return g.oneOf(append(more, `"a"`, `"b"`, "var.mode",
		`{a = "a", b = "b", c = "a"}[var.mode]`, `try(var.zones[0], "a")`)...)
}

func writeModule(seeds [partCount]uint64) string {
	next := 0
	part := func() generator {
		next++
		return generator{Rand: rand.New(rand.NewPCG(seeds[next-1], uint64(next)))}
	}
	text := fmt.Sprintf(moduleVariables, part().oneOf("false", "false", "true"), part().oneOf(`"a"`, `"a"`, `"b"`),
		part().oneOf(`"a"`, `"b"`))
	text += fmt.Sprintf("locals {\n  c0 = %s\n  c1 = %s\n}\n", part().moduleTest(2), part().moduleTest(1))
	resource := func(name, repeat, trigger string) {
		text += fmt.Sprintf("resource \"terraform_data\" %q {\n  %s\n  triggers_replace = %s\n}\n", name, repeat, trigger)
	}
	resource("plain", "", part().moduleValue(2))
	resource("switched", "count = "+part().oneOf("local.c0", "local.c1", "!local.c0")+" ? 1 : 0",
		part().moduleValue(2, "terraform_data.plain.id"))
	resource("counted", "count = "+part().oneOf("var.size", "length(var.zones)",
		"local.c1 ? var.size : 0", "min(var.size, 1)"),
		part().moduleValue(1))
	resource("keyed", "for_each = "+part().oneOf("var.disks", "{ for k, v in var.disks : k => v }",
		"{ for k, v in var.disks : k => v if !v.big }", "{ for k, v in var.disks : k => v if local.c1 }"),
		part().moduleValue(1, "each.value.kind", "each.value.kind", `(each.value.big ? "a" : "b")`))
	resource("listed", "for_each = "+part().oneOf("toset(var.zones)", "local.c0 ? toset(var.zones) : []",
		`toset(["x"])`), `"a"`)
	return text
}

type moduleEdit struct {
	cache    *load.Cache
	old, new string
}

var modulePlatform = terraform.Platform()

func (e moduleEdit) plan(values map[string]string, stated bool) *plan.Result {
	version := func(text string) stack.Version {
		return stack.Version{Files: source.Memory{"/p/main.tf": text}, Template: "/p", Parameters: values}
	}
	request := stack.Request{
		Platform: modulePlatform, Cache: e.cache, Old: new(version(e.old)), New: version(e.new), Stated: stated,
	}
	return stack.Run(request).Plan
}

func blocksLost(lost map[string]bool, changes []plan.Change) {
	for _, c := range changes {
		if c.Action >= plan.MayReplace {
			name, _, _ := strings.Cut(c.Address, "[")
			lost[name] = true
		}
	}
}

// everyLoss plans each combination of values. Where a default is edited, leaving the variable out is one more value.
func (e moduleEdit) everyLoss(names []string, values map[string]string, lost map[string]bool) {
	if len(names) == 0 {
		if planned := e.plan(values, true); !planned.Rejected {
			blocksLost(lost, planned.Changes)
		}
		return
	}
	if use := "var." + names[0]; !strings.Contains(e.old[len(moduleVariables):]+e.new[len(moduleVariables):], use) {
		e.everyLoss(names[1:], values, lost)
		return
	}
	defaultOf := func(text string) string {
		_, declaration, _ := strings.Cut(text, `variable "`+names[0])
		_, rest, _ := strings.Cut(declaration, "default")
		return rest[:strings.Index(rest, "\n")]
	}
	if defaultOf(e.old) != defaultOf(e.new) {
		e.everyLoss(names[1:], values, lost)
	}
	for _, v := range moduleValues[names[0]] {
		values[names[0]] = v
		e.everyLoss(names[1:], values, lost)
	}
	delete(values, names[0])
}

func TestModuleFindingsAreThoseOfEveryCombination(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	witnesses := 0
	count := *edits / 10
	for range count {
		var seeds [partCount]uint64
		for i := range seeds {
			seeds[i] = random.Uint64()
		}
		e := moduleEdit{cache: load.NewCache(), old: writeModule(seeds)}
		for e.new = e.old; e.new == e.old; e.new = writeModule(seeds) {
			seeds[random.IntN(partCount)] = random.Uint64()
			seeds[random.IntN(partCount)] = random.Uint64()
		}
		witnesses += e.check(t)
	}
	if witnesses < count/4 {
		t.Errorf("only %d losses needed other values, so the generator tests too little", witnesses)
	}
}

func (e moduleEdit) check(t *testing.T) int {
	t.Helper()
	want, got := map[string]bool{}, map[string]bool{}
	e.everyLoss(slices.Sorted(maps.Keys(moduleValues)), map[string]string{}, want)
	result := e.plan(nil, false)
	blocksLost(got, result.Changes)
	blocksLost(got, result.Elsewhere)
	for _, c := range result.Elsewhere {
		replayed := e.plan(c.Where, false)
		same := func(other plan.Change) bool { return other.Address == c.Address && other.Action == c.Action }
		if len(c.Where) == 0 || replayed.Rejected || !slices.ContainsFunc(replayed.Changes, same) {
			t.Errorf("%v (%s) does not %s %s\n%s", c.Where, c.When, c.Action, c.Address, e)
			continue
		}
		// The variables that have no end of values may lose more than those listed do.
		blocksLost(want, []plan.Change{c})
	}
	if !maps.Equal(got, want) {
		t.Errorf("found %v, but the combinations lose %v\n%s", got, want, e)
	}
	return len(result.Elsewhere)
}

// String shows the old version without its variables, and each line that the edit changes.
func (e moduleEdit) String() string {
	var text strings.Builder
	edited := strings.Split(e.new, "\n")
	for i, line := range strings.Split(e.old, "\n") {
		if line != edited[i] {
			fmt.Fprintf(&text, "- %s\n+ %s\n", line, edited[i])
		} else if i >= strings.Count(moduleVariables, "\n") && line != "}" {
			fmt.Fprintf(&text, "  %s\n", line)
		}
	}
	return text.String()
}
