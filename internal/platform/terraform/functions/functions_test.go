package functions_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/value"
)

func TestAgreesWithOpenTofu(t *testing.T) {
	c := newConsole(t)
	for _, line := range linesOf(t, "opentofu.txt") {
		expression, want, _ := strings.Cut(line, " => ")
		result := c.run("jsonencode(" + expression + ")")
		got := result.Str
		if result.Kind == value.Failed && len(c.faults) == 1 {
			got = "error"
		}
		if got != want {
			t.Errorf("%s = %s, want %s", expression, got, want)
		}
	}
	for name, f := range functions.All() {
		isFresh := slices.Contains([]string{"bcrypt", "uuid", "timestamp", "plantimestamp"}, name)
		if !c.called[name] && f.Removed == "" && !isFresh && !strings.HasPrefix(name, "file") {
			t.Errorf("no answer of OpenTofu's is recorded for %s", name)
		}
	}
}

// Each line compares an old version of an expression with a new one.
func TestPartlyKnownArguments(t *testing.T) {
	c := newConsole(t)
	renewed := func(address string) value.Sameness {
		if address == "i_replaced" {
			return value.Different
		}
		return value.Same
	}
	comparer := value.Comparer{Contagious: true, Renewed: renewed}
	signs := []string{value.Same: " === ", value.Maybe: " =?= ", value.Different: " =/= "}
	for _, line := range linesOf(t, "unknowns.txt") {
		want := slices.IndexFunc(signs, func(sign string) bool { return strings.Contains(line, sign) })
		old, now, _ := strings.Cut(line, signs[want])
		before := c.run(old)
		after := c.run(now)
		if before.HoldsFailed() || after.HoldsFailed() {
			t.Errorf("%s fails", line)
		}
		if got := comparer.Compare(before, after); int(got) != want {
			t.Errorf("%s: got%s", line, signs[got])
		}
	}
}

func TestWhatMayFailShowsWithinTry(t *testing.T) {
	c := newConsole(t)
	c.tried = true
	for _, expression := range []string{`tonumber(s)`, `tolist(u)`, `coalesce(null, s)`, `coalescelist(l, [])`} {
		if got := c.run(expression); !got.IsTerm(value.Call) {
			t.Errorf("%s is %s, which cannot fail", expression, got.Brief())
		}
	}
	_, yes, no := c.run(`length(b ? ["a"] : null)`).Branches()
	if yes.Int != 1 || no.Kind != value.Failed || len(c.faults) != 1 {
		t.Errorf("the branches are %s and %s, with %d faults", yes.Brief(), no.Brief(), len(c.faults))
	}
}

// Our null has no type, and Terraform takes a null list here. Newer versions of its library search for null.
func TestAcceptsWhatSomeVersionDoes(t *testing.T) {
	c := newConsole(t)
	got := c.run(`jsonencode([coalescelist(null, ["a"]), contains(["a", null], null)])`)
	if got.Str != `[["a"],true]` {
		t.Errorf("got %s", got.Brief())
	}
}

func TestMessages(t *testing.T) {
	c := newConsole(t)
	for _, line := range linesOf(t, "faults.txt") {
		expression, want, _ := strings.Cut(line, " => ")
		if result := c.run(expression); result.Kind != value.Failed || len(c.faults) != 1 {
			t.Errorf("%s gives %s and %d faults", expression, result.Brief(), len(c.faults))
		} else if got := c.faults[0].Message; got != want {
			t.Errorf("%s => %s", expression, got)
		}
	}
}

func TestPartsKeepTheirOrigins(t *testing.T) {
	c := newConsole(t)
	for _, expression := range []string{
		`lookup(merge({ a = s }, { b = "here" }), "b", s)`,
		`lookup(merge(m, { b = "here" }), "b")`,
		`lookup({}, "a", "here")`,
		`element(concat([s], flatten([[s2, ["here"]]])), 2)`,
		`element(reverse(values(zipmap(["a", "b"], [s, "here"]))), 0)`,
		`one(slice(sort(distinct(compact(["z", "", "here"]))), 0, 1))`,
		`one(tolist(setsubtract(setunion(["a"], toset(["here"])), ["a"])))`,
		`element(one(setproduct([s], ["here"])), 1)`,
		`one(keys({ "here" = s }))`,
		`coalesce("", "here", s)`,
	} {
		if got := c.run(expression); got.Str != "here" || got.Span.Text() != `"here"` {
			t.Errorf("%s is %s, from %s", expression, got.Brief(), got.Span.Text())
		}
	}
}

// Every function is given every mix of awkward arguments. None may panic, fail in silence, or show a secret.
func TestAwkwardArguments(t *testing.T) {
	const secret = "hunter2"
	awkward := []string{
		`null`, `-1`, `1.5`, `2`, `""`, `"%s/"`, `[]`, `[null, s]`, `{ a = [u] }`, `toset([s, s2])`, `u`, `l`, `m`,
		`"a${s}"`, `(b ? null : ["a"])`, `sensitive("hunter2")`, `[sensitive("hunter2")]`, `sensitive({ hunter2 = {} })`,
	}
	c := newConsole(t)
	values := make([]*value.Value, len(awkward))
	for i, text := range awkward {
		values[i] = c.run(text)
	}
	node := hclCall(t)
	for name, f := range functions.All() {
		if strings.HasPrefix(name, "file") || name == "nonsensitive" {
			continue
		}
		var try func(args []*value.Value, written []string)
		try = func(args []*value.Value, written []string) {
			if len(args) >= f.Min {
				c.faults = nil
				call := &model.Call{Scope: c, Expr: &model.Expr{Node: node, Name: name}, Args: value.NewList(args...)}
				result := f.Eval(call)
				shown := result.Brief()
				for _, fault := range c.faults {
					shown += fault.Message
				}
				if result.HoldsFailed() != (len(c.faults) > 0) || strings.Contains(strings.ToLower(shown), secret) {
					t.Errorf("%s(%s) gives %s", name, strings.Join(written, ", "), shown)
				}
			}
			for i := 0; i < len(values) && len(args) != f.Max && len(args) < max(f.Min, f.Max, 2); i++ {
				try(append(slices.Clip(args), values[i]), append(slices.Clip(written), awkward[i]))
			}
		}
		try(nil, nil)
	}
}

func TestSecrecy(t *testing.T) {
	c := newConsole(t)
	for expression, want := range map[string]bool{
		`nonsensitive(sensitive(s))`:                                false,
		`one(nonsensitive(keys(sensitive({ a = 1 }))))`:             false,
		`nonsensitive(sensitive(s_password))`:                       true,
		`nonsensitive(upper(sensitive(s_token)))`:                   true,
		`lookup(nonsensitive(sensitive({ token = "a" })), "token")`: true,
		`nonsensitive(lookup(sensitive({ token = "a" }), "token"))`: true,
		`one(nonsensitive([sensitive("a")]))`:                       true,
		`upper(sensitive(b ? "a" : "b"))`:                           true,
		`lookup(jsondecode(sensitive("{\"a\": 1}")), "a")`:          true,
	} {
		if got := c.run(expression).Secret; got != want {
			t.Errorf("%s: secret is %t", expression, got)
		}
	}
}

func TestResultsAreBounded(t *testing.T) {
	c := newConsole(t)
	const megabyte = `format("%1000000s", "")`
	laughs := `a0: &a0 [x, x, x, x, x, x, x, x]\n`
	for i := range 12 {
		laughs += fmt.Sprintf(`a%d: &a%[1]d [%s]\n`, i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 8))
	}
	for _, expression := range []string{
		`format("%99999999999999999999s", "")`,
		`format("%.99999999f", 1)`,
		`formatlist("%1000000d", range(1000))`,
		`indent(99999999999, "a\nb")`,
		`indent(1000, replace(` + megabyte + `, " ", "\n"))`,
		`setproduct(range(1000), range(1000), range(1000))`,
		`replace(` + megabyte + `, "", ` + megabyte + `)`,
		`replace(` + megabyte + `, "/ /", "0123456789")`,
		`regexall("", ` + megabyte + `)`,
		`split("", ` + megabyte + `)`,
		`join(` + megabyte + `, range(1000))`,
		`yamldecode("` + laughs + `")`,
		`jsondecode("` + strings.Repeat("[", 500) + strings.Repeat("]", 500) + `")`,
	} {
		c.run(expression)
		if len(c.faults) != 1 || c.faults[0].Rule != model.RuleInputLimit {
			t.Errorf("%.60s gives %d faults, want one of the limit", expression, len(c.faults))
		}
	}
}
