package cfn

import (
	"slices"
	"strings"

	"stack-lint/engine/internal/limits"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/syntax"
)

const loopPrefix = "Fn::ForEach::"

// expander unrolls Fn::ForEach. The copies keep the places of what they are copies of.
type expander struct {
	*model.Template
	root *syntax.Node
	// budget is how much more may be made, in nodes.
	budget int
}

// binding gives a loop's identifier one item of its collection.
type binding struct {
	identifier string
	item       *syntax.Node
}

func expandLoops(t *model.Template, root *syntax.Node) *syntax.Node {
	e := &expander{Template: t, root: root, budget: limits.Nodes}
	expanded := e.expand(root, nil, false)
	if e.budget < 0 {
		e.fault(model.Errorf(model.RuleInputLimit, t.Doc.File.Line(1), "the loops expand to more than %d values; the rest is not checked", limits.Nodes))
	}
	return expanded
}

func (e *expander) fault(d model.Diagnostic) {
	e.Findings, e.Incomplete = append(e.Findings, d), true
}

// expand copies a node. InSub says that its strings are templates of Fn::Sub.
func (e *expander) expand(n *syntax.Node, bindings []binding, inSub bool) *syntax.Node {
	e.budget -= 1 + len(n.Text)/64
	if name := argument(n, "Ref"); name != nil {
		if at := slices.IndexFunc(bindings, func(b binding) bool { return b.identifier == name.Text }); at >= 0 {
			return bindings[at].item
		}
	}
	switch {
	case n.Kind == syntax.String && (inSub || n.Tag == "!Sub") && len(bindings) > 0:
		return &syntax.Node{Kind: n.Kind, Style: n.Style, Span: n.Span, Tag: n.Tag, Text: fill(n.Text, bindings)}
	case n.Kind != syntax.Map:
		return mapParts(n, func(item *syntax.Node) *syntax.Node {
			return e.expand(item, bindings, (inSub || n.Tag == "!Sub") && item == n.Items[0])
		})
	}
	return &syntax.Node{Kind: n.Kind, Style: n.Style, Span: n.Span, Tag: n.Tag, Pairs: e.entries(nil, n, bindings)}
}

func (e *expander) entries(pairs []syntax.Pair, n *syntax.Node, bindings []binding) []syntax.Pair {
	for _, pair := range n.Pairs {
		if !strings.HasPrefix(pair.Name, loopPrefix) {
			expanded := syntax.Pair{Name: fill(pair.Name, bindings), Key: pair.Key, Value: e.expand(pair.Value, bindings, pair.Name == "Fn::Sub")}
			if expanded.Name != pair.Name {
				// The item is what makes this name, and where an edit that removes it shows.
				expanded.Key = bindings[0].item
			}
			pairs = append(pairs, expanded)
			continue
		}
		loop := pair.Value.Items
		if len(loop) != 3 || loop[0].Kind != syntax.String || loop[2].Kind != syntax.Map {
			e.fault(model.Errorf(model.RuleFunction, pair.Key.Span, "Fn::ForEach takes [identifier, collection, {key: value}]"))
			continue
		}
		items, known := e.collection(e.expand(loop[1], bindings, false))
		if !known {
			// One copy with the identifier left open still shows what an edit does to all of them.
			e.Transform, e.Incomplete = max(e.Transform, model.AddsNames), true
			pairs = e.entries(pairs, loop[2], bindings)
		}
		for _, item := range items {
			if e.budget -= len(bindings); e.budget < 0 {
				return pairs
			}
			pairs = e.entries(pairs, loop[2], append([]binding{{loop[0].Text, item}}, bindings...))
		}
	}
	return pairs
}

// collection returns the items of a list that is written out, is a parameter's default, or is in a mapping.
func (e *expander) collection(n *syntax.Node) (items []*syntax.Node, known bool) {
	if name := argument(n, "Ref"); name != nil {
		fallback := e.root.Get("Parameters").Get(name.Text).Get("Default")
		if fallback == nil || fallback.Kind == syntax.Null {
			return nil, false
		}
		e.References = append(e.References, model.Reference{Kind: model.ParameterName, Name: name.Text, Span: model.Within(name.Span, name.Text)})
		for part := range strings.SplitSeq(fallback.Text, ",") {
			items = append(items, &syntax.Node{Kind: syntax.String, Span: fallback.Span, Text: strings.TrimSpace(part)})
		}
		return items, true
	}
	if keys := argument(n, "Fn::FindInMap"); keys != nil {
		n = e.root.Get("Mappings")
		for _, key := range keys.Items[:min(len(keys.Items), 3)] {
			if n = n.Get(key.Text); key.Tag != "" {
				return nil, false
			}
		}
	}
	computed := func(item *syntax.Node) bool { return item.Tag != "" || item.Kind >= syntax.List }
	if !n.Is(syntax.List) || n.Tag != "" || slices.ContainsFunc(n.Items, computed) {
		return nil, false
	}
	return n.Items, true
}

func fill(text string, bindings []binding) string {
	for _, b := range bindings {
		if strings.Count(text, "{"+b.identifier+"}")*len(b.item.Text) <= limits.FileSize {
			text = strings.ReplaceAll(text, "${"+b.identifier+"}", b.item.Text)
			text = strings.ReplaceAll(text, "&{"+b.identifier+"}", alphanumeric(b.item.Text))
		}
	}
	return text
}
