package terraform_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file generates expressions of a given type, and lists the resource types that take them.

// An expression writes itself as the configuration now stands.
type expression func() string

// A kind is a type constraint.
type kind string

const (
	text    kind = "string"
	number  kind = "number"
	boolean kind = "bool"
	list    kind = "list(string)"
	mapping kind = "map(string)"
	anyKind kind = "any"
)

func fixed(written string) expression { return func() string { return written } }

func format(pattern string, parts ...expression) expression {
	return func() string {
		var written []any
		for _, part := range parts {
			written = append(written, part())
		}
		return fmt.Sprintf(pattern, written...)
	}
}

// A literal is a value that an edit can change. A scalar has one word, and a mapping has a key for each.
type literal struct {
	kind  kind
	keys  []string
	words []string
}

var (
	// There are few, so that different expressions often come to the same value.
	words       = []string{"a", "b", "c", "d", "B", "a-b", "10"}
	scalarWords = map[kind][]string{text: words, number: {"0", "1", "2", "2", "3"}, boolean: {"true", "false"}}
)

func (c *configuration) literal(k kind) expression {
	l := &literal{kind: k}
	if choices := scalarWords[k]; choices != nil {
		l.words = []string{pick(c, choices...)}
	} else {
		for _, i := range c.random.Perm(4)[:pick(c, 1, 2, 2, 3)] {
			l.keys = append(l.keys, words[i])
			l.words = append(l.words, pick(c, words[i], words[i], pick(c, words...)))
		}
	}
	c.literals = append(c.literals, l)
	return l.String
}

func (l *literal) String() string {
	var items []string
	for i, word := range l.words {
		switch l.kind {
		case text:
			return strconv.Quote(word)
		case number, boolean:
			return word
		case mapping:
			items = append(items, fmt.Sprintf("%s = %q", l.keys[i], word))
		default:
			items = append(items, strconv.Quote(word))
		}
	}
	if l.kind == mapping {
		return "{ " + strings.Join(items, ", ") + " }"
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// A scope is what an expression can refer to.
type scope struct {
	*configuration
	module *module
	locals []local
	blocks []*block
	// owner is the block whose instances the expression may tell apart, or nil.
	owner *block
	// readsInput allows the module's first variable, which may not be known until the apply.
	readsInput bool
}

// known narrows a scope to what count and for_each can use.
func (s scope) known() scope {
	s.blocks = nil
	s.owner = nil
	s.readsInput = false
	return s
}

// forms gives the ways to compute each kind. A capital letter after "%" is an operand, whose kind operands gives.
var forms = map[kind][]string{
	text: {
		`"${%T}-${%T}"`, `"x-${%T}"`, `"${%T}${%N}"`, `upper(%T)`, `lower(%T)`, `format("%%s-%%02d", %T, %N)`, `join("-", %L)`,
		`(%B ? %T : %T)`, `(%B ? %T : %T)`, `lookup(%M, "a", %T)`, `try(%M["b"], %T)`, `try(%L[1], %T)`, `coalesce(%T, "none")`,
		`replace(%T, "a", "b")`, `md5(%T)`, `jsonencode(%M)`, `tostring(%N)`, `trimprefix(%T, "a")`, `[%T, %T][0]`,
		`{ p = %T, q = %T }.q`, `"%%{ if %B }${%T}%%{ else }off%%{ endif }"`, `"<%%{ for w in %L }${w},%%{ endfor }>"`,
		`element(concat(%L, ["z"]), %N)`, `base64encode(%T)`,
	},
	number:  {`length(%L)`, `length(%M)`, `min(%N, 2)`, `max(%N, %N)`, `(%B ? %N : %N)`, `((%N + 1) %% 3)`},
	boolean: {`(%N > 1)`, `(%T == "a")`, `!%B`, `(%B && %B)`, `(%B || %B)`, `contains(%L, "b")`, `can(%M["a"])`},
	list: {
		`[%T, %T]`, `concat(%L, [%T])`, `sort(%L)`, `distinct(%L)`, `reverse(%L)`, `keys(%M)`, `values(%M)`,
		`[for w in %L : upper(w)]`, `[for w in %L : w if w != "b"]`, `[for k, w in %M : "${k}=${w}"]`, `(%B ? %L : [])`,
		`flatten([%L, [%T]])`, `tolist(toset(%L))`, `compact(%L)`, `split("-", %T)`, `[for w in %L : { id = w }][*].id`,
	},
	mapping: {
		`{ a = %T }`, `{ a = %T, b = %T }`, `{ a = %T, c = %T }`, `merge(%M, { b = %T })`, `merge(%M, %M)`, `(%B ? %M : {})`,
		`{ for i, w in %L : "k${i}" => w }`, `{ for k, w in %M : k => upper(w) if k != "c" }`, `tomap(%M)`,
		`zipmap(["a", "b"], [%T, %T])`,
	},
	// A null of a type is left out: dropping one updates terraform_data, and our nulls have no type.
	anyKind: {`%T`, `%T`, `%L`, `%M`, `%N`, `[%T, %N]`, `toset(%L)`, `{ name = %T, items = %L }`, `(%B ? %T : "")`},
}

var operands = map[byte]kind{'T': text, 'N': number, 'B': boolean, 'L': list, 'M': mapping}

// of generates an expression of a kind, with forms nested to some depth.
func (s scope) of(k kind, depth int) expression {
	if k != anyKind && (depth <= 0 || s.oneIn(3)) {
		return s.leaf(k)
	}
	pattern := []byte(pick(s.configuration, forms[k]...))
	var parts []expression
	for i := 0; i < len(pattern); i++ {
		if pattern[i] != '%' {
			continue
		}
		i++
		operand, isOperand := operands[pattern[i]]
		if !isOperand {
			continue
		}
		pattern[i] = 's'
		inner := s
		if operand == boolean || operand == number {
			// What the files say cannot decide a test of a generated value.
			inner = s.known()
		}
		parts = append(parts, inner.of(operand, depth-1))
	}
	return format(string(pattern), parts...)
}

func (s scope) leaf(k kind) expression {
	var names []string
	for i, v := range s.module.variables {
		if v.kind == k && (i > 0 || s.readsInput || s.module.folder == ".") {
			names = append(names, "var."+v.name)
		}
	}
	for _, l := range s.locals {
		if l.kind == k {
			names = append(names, "local."+l.name)
		}
	}
	switch {
	case k == text && len(s.blocks) > 0 && s.oneIn(2):
		return s.reference()
	case k == text && s.owner != nil && s.owner.repetition != single && s.oneIn(2):
		return func() string { return s.owner.item() }
	case len(names) > 0 && !s.oneIn(3):
		return fixed(pick(s.configuration, names...))
	}
	return s.literal(k)
}

// readings gives the ways to make a text of an attribute, from a block's address and the attribute.
var readings = map[repetition][]string{
	single: {`%s.%s`, `%s.%s`, `%s.%s`, `try(%s.%s, "none")`},
	counted: {
		`join(",", %s[*].%s)`, `try(%s[0].%s, "none")`, `try(%s[1].%s, "none")`, `join(",", [for o in %s : o.%s])`,
	},
	keyed: {
		`join(",", values(%s)[*].%s)`, `try(%s["a"].%s, "none")`, `try(%s["b"].%s, "none")`,
		`jsonencode({ for k, o in %s : k => o.%s })`,
	},
}

// reference reads a text from one of the blocks in scope.
func (s scope) reference() expression {
	b := pick(s.configuration, s.blocks...)
	attribute := b.someAttribute(s.configuration)
	style := s.random.IntN(len(readings[single]))
	return func() string {
		if b.isDeleted {
			return `"gone"`
		}
		return fmt.Sprintf(readings[b.repetition][style], b.address(), attribute)
	}
}

type resourceType struct {
	name       string
	parameters []parameter
	// attributes are the texts that others read. None is null, and two resources' are the same only if they are set so.
	attributes []string
	nested     func(scope) expression
}

type parameter struct {
	name       string
	generate   func(scope) expression
	isRequired bool
}

func required(name string, generate func(scope) expression) parameter {
	return parameter{name, generate, true}
}

func optional(name string, generate func(scope) expression) parameter {
	return parameter{name, generate, false}
}

func some(k kind) func(scope) expression {
	return func(s scope) expression { return s.of(k, 2) }
}

// knownIn puts a value that is known while planning into a pattern.
func knownIn(pattern string, k kind) func(scope) expression {
	return func(s scope) expression { return format(pattern, s.known().of(k, 1)) }
}

// filled is a text that is not empty, which the older plugin library would take for none.
func filled(s scope) expression { return format(`"n-${%s}"`, s.of(text, 1)) }

var terraformData = &resourceType{
	name:       "terraform_data",
	parameters: []parameter{required("input", some(text)), optional("triggers_replace", some(anyKind))},
	attributes: []string{"id", "output", "input"},
}

var localTypes = slices.Concat(slices.Repeat([]*resourceType{terraformData}, 4), []*resourceType{
	{name: "null_resource", parameters: []parameter{optional("triggers", some(mapping))}, attributes: []string{"id"}},
	{
		name: "random_id",
		parameters: []parameter{
			required("byte_length", knownIn("8 + %s", number)), required("prefix", filled), optional("keepers", some(mapping)),
		},
		attributes: []string{"hex", "id", "prefix"},
	},
	{
		name: "random_string",
		parameters: []parameter{
			required("length", knownIn("16 + %s", number)), optional("upper", knownIn("%s", boolean)), optional("keepers", some(mapping)),
		},
		attributes: []string{"result"},
	},
	{
		name: "time_sleep",
		parameters: []parameter{
			required("create_duration", knownIn(`"${%s}ms"`, number)), optional("triggers", some(mapping)),
		},
		attributes: []string{"create_duration"},
	},
})

var cloudTypes = []*resourceType{
	{
		name:       "openstack_networking_network_v2",
		parameters: []parameter{required("name", filled), optional("description", filled), optional("tags", some(list))},
		attributes: []string{"id", "name"},
	},
	{
		name: "openstack_networking_subnet_v2",
		parameters: []parameter{
			required("network_id", filled), required("cidr", knownIn(`cidrsubnet("10.0.0.0/16", 8, %s)`, number)),
			optional("name", filled), optional("enable_dhcp", knownIn("%s", boolean)),
		},
		attributes: []string{"id", "network_id", "cidr"},
	},
	{
		name: "openstack_blockstorage_volume_v3",
		parameters: []parameter{
			required("size", knownIn("10 + %s", number)), required("name", filled), required("availability_zone", filled),
			optional("snapshot_id", filled),
		},
		attributes: []string{"id", "name"},
	},
	{
		name: "openstack_compute_instance_v2",
		parameters: []parameter{
			required("name", filled), required("flavor_name", filled), optional("key_pair", filled),
			optional("user_data", filled), optional("metadata", some(mapping)),
		},
		attributes: []string{"id", "name"},
		nested: func(s scope) expression {
			const networks = `  dynamic "network" {
    for_each = concat(["first"], %s)
    content {
      uuid = "${network.value}-${%s}"
    }
  }`
			return format(networks, s.known().of(list, 1), s.of(text, 0))
		},
	},
}
