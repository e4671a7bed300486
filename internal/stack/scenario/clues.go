package scenario

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/value"
)

// condition returns the formula of a condition, and notes what its parameters are compared with.
func (t *tracer) condition(condition *value.Value, in version) formula {
	t.noteCondition(condition, map[*value.Term]bool{})
	return func(w *world) truth { return w.comesTo(condition, yes, in) }
}

// contrary is the formula that is true where a condition is false. Where that cannot be evaluated, neither is true.
func contrary(condition *value.Value, in version) formula {
	return func(w *world) truth { return w.comesTo(condition, no, in) }
}

func (t *tracer) noteCondition(condition *value.Value, seen map[*value.Term]bool) {
	if !condition.Is(value.Unknown) || seen[condition.Term] {
		return
	}
	seen[condition.Term] = true
	if isJunction(condition) {
		for _, operand := range condition.Term.Args {
			t.noteCondition(operand, seen)
		}
		return
	}
	literals := literalsIn(condition)
	if !isTest(condition) {
		literals = append(literals, value.NewBool(true), value.NewBool(false))
	}
	t.mention(condition, literals...)
	t.relate(condition)
	if t.language != nil {
		t.noteUses(condition, true)
		return
	}

	// The literals are only sure to reach every outcome if the parameters are compared as they are, or used as keys.
	walk(condition, func(part *value.Value) {
		transforms := part.IsTerm(value.Concatenation) || part.IsTerm(value.Call) && !isTest(part) && !isLookUp(part) ||
			isLookUp(part) && !part.Term.Args[0].Known()
		if transforms {
			t.eachParameter(part, func(c *clues) { c.obscure = true })
		}
	})
}

// quoted finds the literals inside the text of a query.
var quoted = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'([^']*)'|"([^"]*)"|\b(\d+)\b`) })

// literalsIn returns the known values in a condition.
func literalsIn(condition *value.Value) (literals []*value.Value) {
	walk(condition, func(unknown *value.Value) {
		for _, part := range partsOf(unknown) {
			// A table's keys are noted with the parameter that chooses among them.
			if !part.Known() || part.HoldsSecret() || isLookUp(unknown) {
				continue
			}
			if isQuery := unknown.Kind == value.List && strings.Contains(part.Str, "$"); !isQuery {
				literals = slices.Concat(literals, literalsOf(part), part.Items)
				continue
			}
			for _, match := range quoted().FindAllStringSubmatch(part.Str, mostAllowed) {
				literals = append(literals, value.NewString(match[1]+match[2]+match[3]))
			}
		}
	})
	return literals
}

// mention notes that the parameters in a value have a say, and that some literals are worth trying for them.
func (t *tracer) mention(v *value.Value, literals ...*value.Value) {
	literals = slices.DeleteFunc(slices.Clone(literals), (*value.Value).HoldsSecret)
	t.eachParameter(v, func(c *clues) { c.literals = append(c.literals, literals...) })
	walk(v, func(part *value.Value) {
		switch {
		case part.IsTerm(value.Choice) && t.steps <= mostTraced:
			t.steps++
			t.noteCondition(part.Term.Args[0], map[*value.Term]bool{})
		case isLookUp(part) && !part.Term.Args[0].HoldsSecret():
			tables := t.likelyTables(part.Term.Args[0])
			for _, key := range part.Term.Args[1:] {
				var rows []*value.Value
				for _, table := range tables {
					t.eachParameter(key, func(c *clues) { c.literals = append(c.literals, keysOf(table)...) })
					rows = append(rows, partsOf(table)...)
				}
				tables = rows
			}
		}
	})
}

// relate marks the parameters in a comparison, if it has a few. Among very many, one is unlikely to be the other's match.
func (t *tracer) relate(comparison *value.Value) {
	const mostRelated = 4
	found := map[*clues]bool{}
	t.eachParameter(comparison, func(c *clues) { found[c] = true })
	for c := range found {
		c.related = c.related || len(found) > 1 && len(found) <= mostRelated
	}
}

// likelyTables returns the table that a look-up reads. If parameters give it, those are their defaults.
func (t *tracer) likelyTables(table *value.Value) []*value.Value {
	if table.Kind != value.Unknown {
		return []*value.Value{table}
	}
	defaults := &world{open: t.open, chosen: map[string]*candidate{}}
	walk(table, func(part *value.Value) {
		if part.IsTerm(value.Parameter) && t.open[part.Term.Name] != nil {
			defaults.chosen[part.Term.Name] = nil
		}
	})
	likely := []*value.Value{defaults.valueOf(table, oldVersion), defaults.valueOf(table, newVersion)}
	return slices.DeleteFunc(likely, func(v *value.Value) bool { return v == nil || v.HoldsSecret() })
}

// eachParameter calls a function with the clues of each open parameter in a value.
func (t *tracer) eachParameter(v *value.Value, each func(*clues)) {
	if t.language != nil {
		walkParts(v, t.open, func(read, _ *value.Value) { each(t.partOf(read).clues) })
		return
	}
	walk(v, func(part *value.Value) {
		if !part.IsTerm(value.Parameter) || t.open[part.Term.Name] == nil {
			return
		}
		name := part.Term.Name
		if t.clues[name] == nil {
			t.clues[name] = &clues{}
			t.names = append(t.names, name)
		}
		each(t.clues[name])
	})
}
