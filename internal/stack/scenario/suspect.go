package scenario

import (
	"maps"
	"slices"
	"sync"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A suspect is a resource that the plan with unknown parameters may lose, and the defaults do not.
type suspect struct {
	verdict *plan.Verdict
	// lost is true wherever the resource can be lost.
	lost formula
	*tracer
	// needed names the parameters that have no say in the loss, but without which the old version is faulty.
	needed []string
	// proved is set once a trial has shown the loss.
	proved bool
	// solved is set once a solver has begun on it, and choices are the parts of its witness, by name.
	solved  bool
	choices map[string]*option
}

// evidence is what the terms that decide a suspect tell of the parameters in them.
type evidence struct {
	// names are in the order met, so those that decide whether the resource exists come first.
	names []string
	clues map[string]*clues

	// The rest is only set for a Language, whose clues go by the names of the parts.
	parts       map[string]*part
	validations map[string]formula
	// unexplained means that a cause of the loss is not in the formula.
	unexplained bool
}

// clues say which values of one parameter are worth trying.
type clues struct {
	// literals are the values and keys that it is compared with.
	literals []*value.Value
	// obscure means that a function which cannot be followed here makes a condition of it.
	obscure bool
	// constraints are those of the properties that it is passed to, which a made-up value must meet too.
	constraints []schema.Constraint
	// related means that it is compared with another parameter, so that whatever matters for one matters for both.
	related bool
	// onlyLiterals means that the old version would refuse any other value.
	onlyLiterals bool
	// guarded is like obscure, for a validation.
	guarded bool
	// counted means that its size is asked for, and mayBeNull that null is told from other values.
	counted, mayBeNull bool
	// searched means that something is sought among its items or keys.
	searched bool
	// madeSet means that it is turned into a set, which loses its order and its repeats.
	madeSet bool
}

// A kind is shared by the members of a group, or the instances of a definition, that one edit harms.
type kind struct {
	pattern string
	edit    source.Span
}

func kindOf(v *plan.Verdict) kind {
	return kind{v.Before.Stack.Semantics.Spell(v.Before.Path.AnyMember()), v.Leading().Edit}
}

// suspectsAmong returns the suspects of a plan with unknowns, with one for all the members of a group that go alike.
func (s *Searcher) suspectsAmong(verdicts []*plan.Verdict, after *eval.Stack) (suspects []*suspect) {
	if s.language != nil {
		return s.suspectsByParts(verdicts, after)
	}
	seen := map[kind]bool{}
	rows := sync.OnceValue(func() map[string][]*value.Value { return requiredKeys(after.Previous()) })
	for _, v := range verdicts {
		if !v.Harmful() || s.isKnown(v) {
			continue
		}
		k := kindOf(v)
		if seen[k] {
			continue
		}
		seen[k] = true
		t := s.newTracer(after, v)
		lost := t.loss(v)
		if lost == nil || len(t.names) == 0 {
			continue
		}
		t.shareLiterals(s.open)
		for name, c := range t.clues {
			if keys := rows()[name]; keys != nil {
				c.literals = append(c.literals, keys...)
				c.literals = slices.DeleteFunc(c.literals, func(literal *value.Value) bool {
					return !slices.ContainsFunc(keys, func(key *value.Value) bool { return key.Str == textOf(literal) })
				})
				c.onlyLiterals = true
			}
		}
		suspects = append(suspects, &suspect{verdict: v, lost: lost, tracer: t})
	}
	return suspects
}

// suspectsByParts is suspectsAmong for a Language. Instances exist under different conditions, so the formula of a
// kind is true where any of them is lost.
func (s *Searcher) suspectsByParts(verdicts []*plan.Verdict, after *eval.Stack) (suspects []*suspect) {
	var order []kind
	alike := map[kind][]*plan.Verdict{}
	for _, v := range verdicts {
		if v.Harmful() && !s.isKnown(v) && !v.IsOnlyOwner() {
			k := kindOf(v)
			if alike[k] == nil {
				order = append(order, k)
			}
			alike[k] = append(alike[k], v)
		}
	}
	oldReads := sync.OnceValue(func() reads { return s.readsOf(after.Previous()) })
	for _, k := range order {
		if found := s.suspectOf(alike[k], after, verdicts, oldReads); found != nil && len(found.names) > 0 {
			suspects = append(suspects, found)
			for _, v := range alike[k] {
				s.suspects[v] = found
			}
		}
	}
	return suspects
}

// suspectOf traces some verdicts that are alike, among all of a plan. It returns nil if they cannot be traced.
func (s *Searcher) suspectOf(alike []*plan.Verdict, after *eval.Stack, all []*plan.Verdict, old func() reads) *suspect {
	t := s.newTracer(after, alike[0])
	t.verdicts = all
	t.oldReads = old
	lost := anyOf(moreslices.Map(alike, t.loss)...)
	if lost == nil {
		return nil
	}
	lost = both(lost, t.validity())
	var shared []*value.Value
	related := moreslices.Filter(slices.Sorted(maps.Keys(t.parts)), func(name string) bool { return t.parts[name].related })
	for _, name := range related {
		shared = append(shared, t.parts[name].literals...)
		if p := t.open[name]; p != nil && !p.declaration().Secret() && p.before.Default.Scalar() {
			shared = append(shared, p.before.Default)
		}
	}
	for _, name := range related {
		t.parts[name].literals = append(t.parts[name].literals, shared...)
	}
	return &suspect{verdict: alike[0], lost: lost, tracer: t}
}

// shareLiterals gives each related parameter the literals and the defaults of all.
func (e *evidence) shareLiterals(open map[string]*parameter) {
	related := moreslices.Filter(e.names, func(name string) bool { return e.clues[name].related })
	var shared []*value.Value
	for _, name := range related {
		shared = append(shared, e.clues[name].literals...)
		if p := open[name]; !p.declaration().Secret() {
			shared = slices.Concat(shared, literalsOf(p.before.Default), literalsOf(p.declaration().Default))
		}
	}
	for _, name := range related {
		e.clues[name].literals = append(e.clues[name].literals, shared...)
	}
}

// requiredKeys returns, by parameter, the rows of a table that the stack always reads with it.
// The stack cannot have been deployed with any other value.
func requiredKeys(top *eval.Stack) map[string][]*value.Value {
	keys := map[string][]*value.Value{}
	seen := map[*value.Value]bool{}
	var scan func(v *value.Value)
	scan = func(v *value.Value) {
		// A branch may not be taken.
		if v.Known() || v.IsTerm(value.Choice) || seen[v] {
			return
		}
		seen[v] = true
		if v.IsTerm(value.Call) && v.Term.Table && v.Term.Args[1].IsTerm(value.Parameter) {
			keys[v.Term.Args[1].Term.Name] = moreslices.Map(v.Term.Args[0].Names(), value.NewString)
		}
		for _, part := range partsOf(v) {
			scan(part)
		}
	}
	for _, r := range top.Resources.All {
		if r.Reach() == model.Reached {
			scan(r.Properties())
		}
	}
	return keys
}

// covers reports whether a verdict of a trial is about the suspect, in any member of a group, or about what it holds.
func (s *suspect) covers(v *plan.Verdict) bool {
	r := s.verdict.Before
	madeBySameLoop := r.Definition != nil && v.Before.Span == r.Span && r.Stack.Template.Unrolls
	return madeBySameLoop || v.Before.Path.AnyMember().HasPrefix(r.Path.AnyMember())
}

// focusOf lists what a trial must plan to settle some suspects. Nil is everything.
func focusOf(suspects []*suspect) (focus []model.Address) {
	for _, suspect := range suspects {
		addresses := suspect.focus()
		if addresses == nil {
			return nil
		}
		focus = append(focus, addresses...)
	}
	return focus
}

// focus lists what a trial must plan to settle the suspect. Nil is everything: the names that
// a loop gives to its resources depend on the values.
func (s *suspect) focus() []model.Address {
	r := s.verdict.Before
	for stack := r.Stack; ; stack = stack.Owner.Stack {
		if stack.Template != nil && stack.Template.Unrolls {
			return nil
		}
		if stack.Owner == nil {
			break
		}
	}
	addresses := []model.Address{r.Path}
	if renamed := s.verdict.RenamedTo(); renamed != nil {
		addresses = append(addresses, renamed.Path)
	}
	return addresses
}
