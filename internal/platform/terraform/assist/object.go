package assist

import (
	"slices"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// An object is what may be read of an expression's value, as far as that shows without evaluating it. It has a form for
// each thing that the value may be, such as the two results of a conditional. Nil means that nothing is known.
type object []*form

// A form has the names that may follow a dot, and what an index or a loop gives. Either may be missing.
type form struct {
	names nameSet
	item  func() object
}

// mostForms bounds an object, since locals that choose between each other could double it at each step.
const mostForms = 32

func having(names nameSet) object { return object{{names: names}} }

func collectionOf(item func() object) object { return object{{item: item}} }

func anyOf(objects ...object) (all object) {
	for _, f := range slices.Concat(objects...) {
		if len(all) < mostForms && !slices.Contains(all, f) {
			all = append(all, f)
		}
	}
	return all
}

func (o object) names() nameSet {
	sets := make([]nameSet, len(o))
	for i, f := range o {
		sets[i] = f.names
	}
	return union(sets...)
}

func (o object) attribute(name string) (all object) {
	for _, f := range o {
		if found := f.names.get(name); found != nil && found.object != nil {
			all = anyOf(all, found.object())
		}
	}
	return all
}

func (o object) item() (all object) {
	for _, f := range o {
		if f.item != nil {
			all = anyOf(all, f.item())
		}
	}
	return all
}

// objectOf returns what may be read of an expression, which may be nil.
func (s scope) objectOf(n *syntax.Node) object {
	if found, known := s.objects[n]; known || n == nil {
		return found
	}
	s.objects[n] = nil // An expression that leads back to itself ends here.
	s.objects[n] = s.follow(n)
	return s.objects[n]
}

func (s scope) follow(n *syntax.Node) object {
	switch n.Tag {
	case hcl.Name:
		return having(s.names()).attribute(n.Text)
	case hcl.Item:
		return s.splatItem()
	case hcl.Attribute:
		return s.objectOf(n.Items[0]).attribute(n.Items[1].Text)
	case hcl.Index:
		return s.indexed(n.Items[0], n.Items[1])
	case hcl.Splat:
		return collectionOf(func() object { return s.inSplat(n).objectOf(n.Items[1]) })
	case hcl.For:
		return collectionOf(func() object { return s.inLoop(n).objectOf(n.Get("value")) })
	case hcl.If:
		return s.anyOf(n.Items[1:])
	case hcl.Invalid:
		return s.anyOf(n.Items)
	case hcl.Call:
		return s.resultOf(n.Items[0].Text, n.Items[1:])
	case "":
		return s.literal(n)
	}
	return nil
}

func (s scope) anyOf(nodes []*syntax.Node) (all object) {
	for _, n := range nodes {
		all = anyOf(all, s.objectOf(n))
	}
	return all
}

func (s scope) indexed(collection, key *syntax.Node) object {
	from := s.objectOf(collection)
	if isText(key) && from.names().get(key.Text) != nil {
		return from.attribute(key.Text)
	}
	return from.item()
}

// resultOf follows the functions whose result is one of their arguments, or has their items.
func (s scope) resultOf(function string, arguments []*syntax.Node) object {
	if len(arguments) == 0 {
		return nil
	}
	switch function {
	case "merge", "try", "coalesce", "coalescelist", "concat", "tomap", "tolist", "toset", "distinct", "reverse":
		return s.anyOf(arguments)
	case "one", "element":
		return s.objectOf(arguments[0]).item()
	case "values", "slice":
		return collectionOf(s.objectOf(arguments[0]).item)
	case "flatten":
		lists := s.objectOf(arguments[0])
		return collectionOf(func() object { return anyOf(lists.item().item(), lists.item()) })
	case "lookup":
		if len(arguments) > 1 {
			return s.indexed(arguments[0], arguments[1])
		}
	}
	return nil
}

func (s scope) literal(n *syntax.Node) object {
	items := slices.Clone(n.Items)
	var keys []meaning
	for _, pair := range n.Pairs {
		items = append(items, pair.Value)
		// The keys of a map of secrets may be the secrets.
		if hcl.IsName(pair.Name) && unquoted(pair.Key) == pair.Key {
			read := func() object { return s.objectOf(pair.Value) }
			keys = append(keys, meaning{name: pair.Name, kind: answer.Attribute, declared: pair.Key, object: read})
		}
	}
	return object{{names: setOf(keys...), item: func() object { return s.anyOf(items) }}}
}
