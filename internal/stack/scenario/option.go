package scenario

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// An option is a value that is worth trying for a part.
type option struct {
	value *value.Value
	// words complete the part's name for a made-up value, of which only that much matters: "is not empty".
	words string
}

// kind is the part's type or, if that is left open, the one that its default or its uses point to.
func (p *part) kind() schema.Kind {
	isIndexed := func(child *part) bool { return child.key.Is(value.Int) }
	switch {
	case p.shape.Kind != schema.Any:
		return p.shape.Kind
	case p.parent == nil && !p.parameter.before.Default.Missing():
		return p.parameter.before.Default.Shape()
	case slices.ContainsFunc(p.children, isIndexed):
		return schema.List
	case len(p.children) > 0:
		return schema.Map
	case p.counted:
		return schema.List
	}
	return schema.Any
}

// options lists the values to try for a part, the plainest first.
func (p *part) options() (options []option) {
	switch p.kind() {
	case schema.Boolean:
		options = []option{{value: value.NewBool(true)}, {value: value.NewBool(false)}}
	case schema.Number, schema.Integer:
		options = p.numbers()
	case schema.List, schema.Map:
		options = p.collections()
	default:
		options = p.texts()
	}
	if p.parent == nil && p.shape.Fields == nil && p.newShape.Fields != nil {
		// The type is narrowed to an object, and the new version refuses what is not one.
		options = slices.Insert(options, 0, option{example(p.name, schema.Map, p.newShape, 0), "is set"})
	}
	// To leave out an attribute that may be left out is the usual way to make it null.
	isText := p.kind() == schema.String || p.kind() == schema.Any
	if (p.mayBeNull || p.obscure && isText) && (p.parent == nil || p.isRequired()) {
		options = append(options, option{value: value.Of(value.Null)})
	}
	var taken []*value.Value
	if p.parent == nil && !p.parameter.defaultIsEdited() {
		taken = append(taken, p.parameter.before.Default)
	}
	return moreslices.Filter(options, func(o option) bool {
		isSame := func(other *value.Value) bool {
			return other.Is(o.value.Kind) && value.Equal(other, o.value) == value.Same
		}
		if slices.ContainsFunc(taken, isSame) || o.value.Scalar() && !p.accept(o.value) {
			return false
		}
		taken = append(taken, o.value)
		return true
	})
}

// literalsOfKind returns the literals of some kinds that are short enough to be meant for the part.
func (p *part) literalsOfKind(kinds ...value.Kind) []*value.Value {
	return moreslices.Filter(p.literals, func(v *value.Value) bool {
		return slices.Contains(kinds, v.Kind) && v.Size() <= longestLiteral
	})
}

// numbers are those on either side of each literal too, since a comparison may be one of order.
func (p *part) numbers() (options []option) {
	literals := p.literalsOfKind(value.Int, value.Float)
	for _, text := range p.literalsOfKind(value.String) {
		if n := value.ParseNumber(text.Str); n != nil {
			literals = append(literals, n)
		}
	}
	for _, literal := range literals {
		options = append(options, option{value: literal})
	}
	for _, literal := range literals {
		n, _ := literal.Number()
		options = append(options, option{value: value.NewInt(int64(n) + 1)})
		if n > 0 {
			options = append(options, option{value: value.NewInt(int64(n) - 1)})
		}
	}
	for _, n := range []int64{1, 2, 0} {
		options = append(options, option{value: value.NewInt(n)})
	}
	return options
}

// oddTexts are tried where a function or a pattern looks inside a text.
var oddTexts = []string{
	"Other_Name.1", "10.1.0.0/16", "other-" + strings.Repeat("long-", 12) + "name", "192.0.2.1", "other.example.org", "1",
}

func (p *part) texts() (options []option) {
	literals := p.literalsOfKind(value.String)
	if p.kind() == schema.Any {
		literals = p.literalsOfKind(value.String, value.Bool, value.Int, value.Float, value.List, value.Map)
	}
	for _, literal := range literals {
		options = append(options, option{value: literal})
	}
	options = append(options, option{value.NewString(plainText(p.name, "other")), p.otherness(literals)})
	more := []string{}
	if p.related {
		// The second is what a made-up list or map holds.
		more = append(more, "another", plainText(p.name, "example"))
	}
	if p.obscure || p.guarded {
		more = slices.Concat(more, oddTexts, []string{""})
	}
	if p.guarded && p.parent == nil && p.parameter.before.Default.Is(value.String) && !p.parameter.declaration().Secret() {
		more = append(more, nearTexts(p.parameter.before.Default.Str)...)
	}
	for _, text := range more {
		options = append(options, option{value: value.NewString(text)})
	}
	return options
}

// plainText is a made-up text for something of a name. Few functions or providers would take a word for a network.
func plainText(name, word string) string {
	if strings.Contains(strings.ToLower(name), "cidr") {
		return "10." + value.NewInt(int64(len(word))).Text() + ".0.0/16"
	}
	return word
}

// otherness says what a made-up text stands for. It is "" if the very text may matter.
func (p *part) otherness(literals []*value.Value) string {
	var unlike []*value.Value
	if p.parent == nil && !p.parameter.before.Default.Missing() {
		unlike = append(unlike, p.parameter.before.Default)
	}
	names := moreslices.Map(slices.Concat(unlike, literals), (*value.Value).Brief)
	slices.Sort(names)
	names = slices.Compact(names)
	const mostUnlike = 3
	switch {
	case len(names) == 0:
		return "is set"
	case p.obscure:
		return ""
	case len(names) > mostUnlike:
		return "has another value"
	}
	return "is not " + strings.Join(names, " or ")
}

// mostItems bounds the size of a made-up list or map.
const mostItems = 8

func (p *part) collections() []option {
	if p.shape.Fields != nil || p.shape.Kind == schema.Any && p.isReadByName() {
		return []option{{example(p.name, schema.Map, p.shape, 0), "is set"}}
	}
	options := []option{{p.filled(1, nil), "is not empty"}}
	members := p.members()
	for _, member := range members {
		options = append(options, p.holding(1, member))
	}
	for _, literal := range p.literalsOfKind(value.List, value.Map) {
		if literal.Shape() == p.kind() {
			options = append(options, option{value: literal})
		}
	}
	sizes := []int64{2}
	for _, n := range p.literalsOfKind(value.Int) {
		sizes = append(sizes, n.Int, n.Int+1)
	}
	for _, child := range p.children {
		if child.key.Is(value.Int) {
			sizes = append(sizes, child.key.Int+1)
		}
	}
	slices.Sort(sizes)
	for _, size := range sizes {
		if 1 < size && size <= mostItems {
			options = append(options, option{p.filled(int(size), nil), "has " + value.Count(int(size), "item")})
			for _, member := range members {
				options = append(options, p.holding(int(size), member))
			}
		}
	}
	if len(members) > 1 {
		options = append(options, p.holding(len(members), members...))
	}
	if p.madeSet && p.kind() == schema.List {
		first, second := p.item(0), p.item(1)
		options = append(options, option{value: value.NewList(second, first)}, option{value: value.NewList(first, first)})
	}
	return append(options, option{value: p.filled(0, nil)})
}

// members returns the literals that may be sought among the items of a list, or the keys of a map.
func (p *part) members() (members []*value.Value) {
	if !p.searched {
		return nil
	}
	kinds := []value.Kind{value.String}
	if element := p.shape.Element; p.kind() == schema.List && element != nil && element.Kind != schema.String {
		kinds = map[schema.Kind][]value.Kind{schema.Number: {value.Int}, schema.Any: kinds}[element.Kind]
	}
	for _, literal := range p.literalsOfKind(kinds...) {
		if !slices.ContainsFunc(members, func(other *value.Value) bool { return other.Text() == literal.Text() }) {
			members = append(members, literal)
		}
	}
	return members
}

func (p *part) holding(size int, members ...*value.Value) option {
	if p.kind() == schema.Map && size == 1 {
		return option{p.filled(size, members), "has the key " + members[0].Brief()}
	}
	return option{value: p.filled(size, members)}
}

// hasAllSizes reports whether the sizes and the members that matter are among the options.
func (p *part) hasAllSizes() bool {
	isLarge := func(n *value.Value) bool { return n.Is(value.Int) && n.Int >= mostItems }
	// Of more than two members, some may have to be there while others are not.
	const mostMembers = 2
	if kind := p.kind(); (kind == schema.List || kind == schema.Map) && len(p.members()) > mostMembers {
		return false
	}
	return (!p.counted || !slices.ContainsFunc(p.literals, isLarge)) &&
		!slices.ContainsFunc(p.children, func(child *part) bool { return isLarge(child.key) })
}

func (p *part) isReadByName() bool {
	return len(p.children) > 0 && !slices.ContainsFunc(p.children, (*part).isItem)
}

// isItem reports whether the part is read by an index or as each item, and not by a name.
func (p *part) isItem() bool { return !p.key.Is(value.String) }

// filled makes up a list or a map of some size, with some members first.
func (p *part) filled(size int, members []*value.Value) *value.Value {
	var items []*value.Value
	var fields []value.Field
	for i := range size {
		items = append(items, p.item(i))
		fields = append(fields, value.Field{Name: numbered("other", i), Value: items[i]})
		if i < len(members) {
			items[i] = members[i]
			fields[i].Name = members[i].Str
		}
	}
	if p.kind() == schema.List {
		return value.NewList(items...)
	}
	return value.NewMap(fields...)
}

func (p *part) item(number int) *value.Value {
	if at := slices.IndexFunc(p.children, (*part).isItem); at >= 0 {
		return example(p.name, p.children[at].kind(), p.children[at].shape, number)
	}
	if p.shape.Element == nil {
		return example(p.name, schema.Any, &schema.Property{}, number)
	}
	return example(p.name, p.shape.Element.Kind, p.shape.Element, number)
}

func numbered(word string, number int) string {
	if number == 0 {
		return word
	}
	return word + "-" + strings.Repeat("i", number+1)
}

// example makes up the least value of a type. Those of different numbers differ, as the items of a set must.
func example(name string, kind schema.Kind, shape *schema.Property, number int) *value.Value {
	switch kind {
	case schema.Boolean:
		return value.NewBool(number > 0)
	case schema.Number, schema.Integer:
		return value.NewInt(int64(number) + 1)
	case schema.List:
		return value.NewList()
	case schema.Map:
		var fields []value.Field
		for _, key := range slices.Sorted(maps.Keys(shape.Fields)) {
			if field := shape.Fields[key]; slices.Contains(shape.Required, key) {
				fields = append(fields, value.Field{Name: key, Value: example(key, field.Kind, field, number)})
			}
		}
		return value.NewMap(fields...)
	}
	return value.NewString(plainText(name, numbered("example", number)))
}
