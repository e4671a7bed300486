package assist

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/pulumi/packages"
	"stack-lint/internal/platform/pulumi/program"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A shape is what the text tells of a value inside "${...}": enough to know what may follow a dot. At most one field is
// set, and the zero shape has no parts.
type shape struct {
	// resource is what is written for a whole resource.
	resource *syntax.Node
	// nodes are the maps or lists that the value is written as: one for a variable, and one for each stack for config.
	// Some may be nil.
	nodes []*syntax.Node
	// property is the schema of an output or of a function's result.
	property  *schema.Property
	isBuiltIn bool
}

// longestChain bounds how many variables are followed to find a shape. They may form a loop.
const longestChain = 16

// shapeOf returns the shape of an expression. Depth counts the names that have been followed to it.
func (f *file) shapeOf(n *syntax.Node, depth int) shape {
	if n.Is(syntax.String) {
		parts, _ := program.Interpolation(n) // a faulty text has no parts
		if len(parts) != 1 || parts[0].Text != "" || depth > longestChain {
			return shape{}
		}
		return f.follow(parts[0].Access, depth+1)
	}
	if len(n.Pairs) == 1 && strings.HasPrefix(n.Pairs[0].Name, callPrefix) {
		// What any other function is given, a secret above all, says nothing of its result.
		token, field := invocationOf(&n.Pairs[0])
		if token == "" {
			return shape{}
		}
		if field != "" {
			return f.part(f.resultOf(token), field, depth)
		}
		return f.resultOf(token)
	}
	return shape{nodes: []*syntax.Node{n}}
}

// follow returns the shape at the end of an access.
func (f *file) follow(access program.Access, depth int) (s shape) {
	name := access[0].Name
	if r := f.module.Resources.Get(name); r != nil {
		s.resource = r.Node
	} else if name == program.BuiltInName {
		s.isBuiltIn = true
	} else if variable := f.module.Locals.Get(name); variable == nil {
		s = f.configShape(program.ConfigName(f.module, name))
	} else if !value.Sensitive(name) {
		s = f.shapeOf(variable.Node, depth)
	}
	for _, step := range access[1:] {
		s = f.part(s, step.Name, depth)
	}
	return s
}

// part returns the shape of a field or an item.
func (f *file) part(s shape, name string, depth int) (part shape) {
	if s.resource != nil {
		s.property = f.outputsOf(s.resource)
	}
	part.property = partOf(s.property, name)
	for _, n := range s.nodes {
		written := n.Lookup([]string{name})
		if written == nil || value.Sensitive(name) {
			continue
		}
		inner := f.shapeOf(written, depth)
		if inner.nodes == nil {
			return inner
		}
		part.nodes = append(part.nodes, inner.nodes...)
	}
	return part
}

// outputsOf describes what a resource gives.
func (f *file) outputsOf(resource *syntax.Node) *schema.Property {
	t := f.typeOf(resource)
	outputs := attributesOf(t)
	if own := packages.Outputs(f.types(), t); own != nil {
		maps.Copy(outputs.Fields, own.Fields)
	}
	if packages.SourceOf(t) == packages.None {
		outputs.Fields["id"] = &schema.Property{Kind: schema.String}
		outputs.Fields["urn"] = &schema.Property{Kind: schema.String}
	}
	if t.Name == program.StackReference {
		outputs.Fields["outputs"] = &schema.Property{Kind: schema.Map}
	}
	return outputs
}

// attributesOf describes the attributes of a type as one map. One that repeats an input has that input's fields.
func attributesOf(t *schema.Type) *schema.Property {
	all := &schema.Property{Kind: schema.Map, Fields: map[string]*schema.Property{}}
	for name, attribute := range t.Attributes {
		p := *cmp.Or(t.Properties.Fields[attribute.Echo], &schema.Property{Kind: attribute.Kind})
		p.Also = nil
		all.Fields[name] = &p
	}
	return all
}

// resultOf is the shape of what a package's function gives.
func (f *file) resultOf(token string) shape {
	t, _ := packages.Function(f.types(), token)
	if result := packages.Result(f.types(), t); result != nil {
		return shape{property: result}
	}
	result := attributesOf(t)
	delete(result.Fields, "urn")
	return shape{property: result}
}

func (f *file) outputWords(resource *syntax.Node) []*word {
	return f.members(shape{resource: resource})
}

// members returns the names that may follow a dot.
func (f *file) members(s shape) (words []*word) {
	if s.isBuiltIn {
		return keywords("built-in", program.BuiltIns, nil).keys()
	}
	noun := "field"
	if s.resource != nil {
		noun = "output"
		s.property = f.outputsOf(s.resource)
	}
	for _, field := range authoring.Fields(s.property) {
		w := &word{name: field.Name, kind: answer.Attribute, deprecated: field.Deprecated}
		w.detail = authoring.TypeName(field.Property)
		w.doc = func() string {
			heading := markdown.Heading(noun, w.name, w.detail)
			return markdown.Paragraphs(heading, markdown.Escape(field.Description), f.DescribeSupport(field.Support))
		}
		if given := child(s.resource, "properties").Pair(field.Name); given != nil {
			w.declared = model.Within(given.Key, given.Name)
		}
		words = append(words, w)
	}
	for _, n := range s.nodes {
		if n.Get("secure") != nil {
			continue
		}
		for _, pair := range pairsOf(n) {
			if named(words, pair.Name) == nil && !strings.Contains(pair.Name, "${") {
				words = append(words, &word{
					name: pair.Name, kind: answer.Attribute, declared: model.Within(pair.Key, pair.Name),
					doc: func() string { return markdown.Heading(noun, pair.Name, "") },
				})
			}
		}
	}
	return words
}

func (f *file) variableWord(name string, written *syntax.Node) *word {
	w := &word{name: name, kind: answer.Value, symbol: symbol{answer.Value, name}, value: anyValue}
	if len(written.Pairs) == 1 {
		function, _ := program.FunctionName(written.Pairs[0].Name)
		token, _ := invocationOf(&written.Pairs[0])
		w.detail = cmp.Or(token, function)
	}
	w.doc = func() string { return markdown.Heading("variable", name, w.detail) }
	w.more = func() string { return f.describeValues(w.symbol, nil) }
	return w
}

func (f *file) outputWord(name string) *word {
	w := &word{name: name, kind: answer.Attribute, symbol: symbol{answer.Attribute, name}, value: anyValue}
	w.doc = func() string { return markdown.Heading("stack output", name, "") }
	w.more = func() string { return f.describeValues(w.symbol, nil) }
	return w
}

// rootWord is the meaning of the first name in "${...}". One that nothing declares is taken for a config key.
func (f *file) rootWord(name string) *word {
	switch s := f.symbolNamed(name); s.kind {
	case answer.Resource:
		return f.resourceWord(name, f.module.Resources.Get(name).Node)
	case answer.Value:
		return f.variableWord(name, f.module.Locals.Get(name).Node)
	case answer.Parameter:
		return f.configWord(s.name)
	}
	return &word{name: name, kind: answer.Keyword, doc: func() string {
		return markdown.Paragraphs(markdown.Heading("built-in", name, ""), "What Pulumi knows of the project and the stack.")
	}}
}

// rootWords returns all that "${" may be followed by.
func (f *file) rootWords() (words []*word) {
	names := slices.Concat(slices.Sorted(f.module.Resources.Names()), slices.Sorted(f.module.Locals.Names()))
	isListed := map[string]bool{}
	for _, name := range slices.Concat(names, f.configNames(), []string{program.BuiltInName}) {
		if !isListed[name] {
			isListed[name] = true
			words = append(words, f.rootWord(name))
		}
	}
	return words
}

// accessAt returns the word at an offset in a string with "${...}", and its span.
func (f *file) accessAt(written *syntax.Node, offset int) (*word, source.Span) {
	for _, access := range accessesIn(written) {
		at := slices.IndexFunc(access, func(step program.Step) bool { return step.Span.Contains(offset) })
		if at < 0 {
			continue
		}
		root := f.rootWord(access[0].Name)
		if at == 0 {
			return root, access[0].Span
		}
		w := named(f.members(f.follow(access[:at], 0)), access[at].Name)
		if w == nil {
			return nil, access[at].Span
		}
		if root.kind == answer.Resource && !w.declared.Valid() {
			w.declared = model.Within(f.module.Resources.Get(root.name).Key, root.name)
		} else if root.kind == answer.Value || root.kind == answer.Parameter {
			w.more = func() string { return f.describeValues(root.symbol, access[1:at+1]) }
		}
		return w, access[at].Span
	}
	return nil, written.Span
}

// accessesIn returns the accesses of a string. If one is half-typed, it returns those before it.
func accessesIn(n *syntax.Node) (accesses []program.Access) {
	if !strings.Contains(n.Text, "${") {
		return nil
	}
	parts, err := program.Interpolation(n)
	if err != nil {
		closed := *n
		closed.Text = n.Text[:strings.LastIndexByte(n.Text, '}')+1]
		parts, _ = program.Interpolation(&closed) // a text that is still faulty has none
	}
	for _, part := range parts {
		if part.Access != nil {
			accesses = append(accesses, part.Access)
		}
	}
	return accesses
}

// keyOf returns a step as the key of a value.
func keyOf(step program.Step) *value.Value {
	if index, err := strconv.Atoi(step.Name); err == nil && step.Form == program.Index {
		return value.NewInt(int64(index))
	}
	return value.NewString(step.Name)
}
