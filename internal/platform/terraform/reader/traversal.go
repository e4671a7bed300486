package reader

import (
	"slices"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// A traversal is a name with the attributes and indexes that follow it, as in module.db[0].address.
type traversal []step

// A step is a name or an index.
type step struct {
	name string
	// key is the expression in an index, and nil for a name.
	key *syntax.Node
	// span runs from the start of the traversal to the end of this step.
	span source.Span
}

// nameSpan is where the name of a step is written.
func (s step) nameSpan() source.Span { return model.Within(s.span, s.name) }

// traversalOf takes a reference apart. It returns nil for any other expression.
func traversalOf(n *syntax.Node) (t traversal) {
	for ; n != nil; n = n.Items[0] {
		switch n.Tag {
		case hcl.Name:
			t = append(t, step{name: n.Text, span: n.Span})
			slices.Reverse(t)
			return t
		case hcl.Attribute:
			t = append(t, step{name: n.Items[1].Text, span: n.Span})
		case hcl.Index:
			t = append(t, step{key: n.Items[1], span: n.Span})
		default:
			if len(t) == 0 || !isPlain(n, syntax.Null) {
				return nil
			}
			// As in null.west, since that is the name of a provider.
			t = append(t, step{name: "null", span: n.Span})
			slices.Reverse(t)
			return t
		}
	}
	return nil
}

// name returns the name at a position, or "" if there is an index or nothing.
func (t traversal) name(i int) string {
	if i >= len(t) {
		return ""
	}
	return t[i].name
}

// key returns the expression of the index at a position, or nil.
func (t traversal) key(i int) *syntax.Node {
	if i >= len(t) {
		return nil
	}
	return t[i].key
}

// isStatic reports whether there is a traversal, and all its keys are written out.
func (t traversal) isStatic() bool {
	return len(t) > 0 && !slices.ContainsFunc(t, func(s step) bool { return s.key != nil && !isLiteralKey(s.key) })
}

func isLiteralKey(key *syntax.Node) bool { return isText(key) || isPlain(key, syntax.Int) }

// otherRoots are the first names of references that lead to no block with instances.
var otherRoots = []string{"var", "local", "count", "each", "self", "path", "terraform", "tofu", "action"}

// block returns the name of the model.Resource that the traversal starts with, and the number of steps that spell it.
// That is 0 if it starts with anything else.
func (t traversal) block() (name string, length int) {
	first := t.name(0)
	switch {
	case slices.Contains(otherRoots, first) || t.name(1) == "":
		return "", 0
	case first != "data" && first != "ephemeral" && first != "resource":
		return first + "." + t.name(1), 2
	case t.name(2) == "":
		return "", 0
	case first == "resource":
		return t.name(1) + "." + t.name(2), 3
	}
	return first + "." + t.name(1) + "." + t.name(2), 3
}

// referencesIn returns the references in an expression or a body, but for those to the names that it binds itself.
func referencesIn(n *syntax.Node) (found []traversal) {
	var walk func(n *syntax.Node, bound []string)
	walk = func(n *syntax.Node, bound []string) {
		if n == nil {
			return
		}
		if t := traversalOf(n); t != nil {
			if !slices.Contains(bound, t.name(0)) {
				found = append(found, t)
			}
			for _, s := range t {
				walk(s.key, bound)
			}
			return
		}
		for _, item := range n.Items {
			walk(item, bound)
		}
		inner := bound
		if n.Tag == hcl.For {
			inner = append(slices.Clip(bound), n.Get("value_name").Text)
			if key := n.Get("key_name"); key != nil {
				inner = append(inner, key.Text)
			}
		}
		for _, pair := range n.Pairs {
			if pair.Name == "in" {
				walk(pair.Value, bound)
			} else {
				walk(pair.Value, inner)
			}
		}
	}
	walk(n, nil)
	return found
}

// mention keeps an expression or a body that nothing evaluates, so that what it names does not pass for unused.
func (r *moduleReader) mention(n *syntax.Node) {
	if n != nil {
		r.mentions = append(r.mentions, n)
	}
}

// use is mention for an expression or a body that is sound, so that the variables and locals in it must be declared.
func (r *moduleReader) use(n *syntax.Node) {
	r.mention(n)
	if n != nil {
		r.uses = append(r.uses, n)
	}
}

// checkUses reports the undeclared variables and locals in the uses.
func (r *moduleReader) checkUses() {
	var references []traversal
	for _, n := range r.uses {
		references = append(references, referencesIn(n)...)
	}
	faults := 0
	for _, t := range references {
		name := t.name(1)
		if _, declared := r.referenceTo(t); declared || name == "" || r.Incomplete || faults >= limits.Faults {
			continue
		}
		switch t.name(0) {
		case "var":
			d := model.Errorf(model.RuleUndefinedParameter, t[1].nameSpan(), "there is no variable %s", model.Quote(name))
			r.report(d.Suggest(name, r.Parameters.Names()))
			faults++
		case "local":
			d := model.Errorf(model.RuleUndefinedLocal, t[1].nameSpan(), "there is no local value %s", model.Quote(name))
			r.report(d.Suggest(name, r.Locals.Names()))
			faults++
		}
	}
}

// referToMentions adds the declared names in the mentions to the module's References.
func (r *moduleReader) referToMentions() {
	if len(r.mentions) == 0 {
		return
	}
	seen := make(map[source.Span]bool, len(r.References))
	for _, reference := range r.References {
		seen[reference.Span] = true
	}
	for _, n := range r.mentions {
		for _, t := range referencesIn(n) {
			if reference, ok := r.referenceTo(t); ok && !seen[reference.Span] {
				seen[reference.Span] = true
				r.References = append(r.References, reference)
			}
		}
	}
}

// referenceTo returns what a traversal refers to. It is not ok if that is not declared.
func (r *moduleReader) referenceTo(t traversal) (reference model.Reference, ok bool) {
	if block, length := t.block(); length > 0 {
		at := t[length-1].nameSpan()
		return model.Reference{Kind: model.ResourceName, Name: block, Span: at}, r.Resources.Get(block) != nil
	}
	name := t.name(1)
	switch {
	case t.name(0) == "var" && r.Parameters.Get(name) != nil:
		return model.Reference{Kind: model.ParameterName, Name: name, Span: t[1].nameSpan()}, true
	case t.name(0) == "local" && r.Locals.Get(name) != nil:
		return model.Reference{Kind: model.LocalName, Name: name, Span: t[1].nameSpan()}, true
	}
	return model.Reference{}, false
}

// unquoted returns the reference or keyword in a string, as configurations wrote them before Terraform 0.12, with a
// warning. Any other node is returned as it is.
func (r *moduleReader) unquoted(n *syntax.Node) *syntax.Node {
	if !isText(n) || n.Style != syntax.Quoted {
		return n
	}
	inner := hcl.Unquote(n)
	if !traversalOf(inner).isStatic() {
		return n
	}
	d := model.Errorf(model.RuleDeprecated, n.Span, "quotes around a reference or a keyword are deprecated; remove them")
	d.Fixes = []model.Fix{{Title: "Remove the quotes", Edits: []model.Edit{{Span: n.Span, Text: n.Text}}, Sure: true}}
	r.report(d.As(model.Warning))
	return inner
}

// staticList returns the items of an argument that must be a list in brackets, which may be nil.
func (r *moduleReader) staticList(n *syntax.Node, argument, example string) []*syntax.Node {
	switch {
	case n == nil || n.Tag == hcl.Invalid:
		return nil
	case !isPlain(n, syntax.List):
		r.errorf(model.RuleStructure, n.Span, "%q must be a list that is written out, such as %s", argument, example)
		r.mention(n)
		return nil
	}
	return n.Items
}
