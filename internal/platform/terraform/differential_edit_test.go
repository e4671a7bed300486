package terraform_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// This file edits a generated configuration.

// An edit changes a block of a module, or something else, if it can.
type edit struct {
	name   string
	weight int
	apply  func(c *configuration, m *module, b *block)
}

var edits = []edit{
	{"values", 12, changeLiterals},
	{"fresh value", 1, makeFresh},
	{"into a module", 2, moveIntoModule},
	{"expression", 5, rewriteArgument},
	{"argument", 2, toggleArgument},
	{"same value", 1, respellArgument},
	{"tfvars", 1, toggleValue},
	{"rename", 4, rename},
	{"repetition", 3, changeRepetition},
	{"instance move", 1, moveInstance},
	{"deletion", 2, deleteBlock},
	{"addition", 1, func(c *configuration, m *module, _ *block) { c.addBlock(m, nil) }},
	{"lifecycle", 3, changeLifecycle},
	{"file", 1, func(_ *configuration, _ *module, b *block) { b.file = "other.tf" }},
}

// edit makes one or more edits, each of which changes the text, and returns their names.
func (c *configuration) edit() (names []string) {
	var weighted []edit
	for _, e := range edits {
		weighted = append(weighted, slices.Repeat([]edit{e}, e.weight)...)
	}
	count := pick(c, 1, 2, 2, 3, 4)
	for len(names) < count {
		before := c.files()
		e := pick(c, weighted...)
		m := pick(c, c.modules...)
		if b := pick(c, m.blocks...); !b.isDeleted {
			e.apply(c, m, b)
		}
		if !maps.Equal(before, c.files()) {
			names = append(names, e.name)
		}
	}
	return names
}

// changeLiterals changes several, as many a literal is in a branch or a default that is not used.
func changeLiterals(c *configuration, _ *module, _ *block) {
	for range 1 + len(c.literals)/8 {
		pick(c, c.literals...).change(c)
	}
}

// makeFresh makes an argument differ on every apply.
func makeFresh(c *configuration, _ *module, b *block) {
	if b.callee != nil || b.resourceType == terraformData {
		b.arguments[0].value = fixed(pick(c, "timestamp()", "uuid()"))
	}
}

// moveIntoModule puts a resource into a module that its own calls. It keeps the arguments that refer to nothing.
func moveIntoModule(c *configuration, m *module, b *block) {
	call := pick(c, m.blocks...)
	if b.callee != nil || call.callee == nil || call.isDeleted {
		return
	}
	b.isDeleted = true
	moved := &block{resourceType: b.resourceType, name: c.newName("r"), file: "main.tf"}
	moved.scope = scope{configuration: c, module: call.callee, owner: moved, readsInput: true}
	moved.repeat(single)
	for _, p := range b.resourceType.parameters {
		switch at := b.indexOf(p.name); {
		case at < 0:
		case strings.Contains(b.arguments[at].value(), "."):
			moved.arguments = append(moved.arguments, argument{p.name, p.generate(moved.scope)})
		default:
			moved.arguments = append(moved.arguments, b.arguments[at])
		}
	}
	call.callee.blocks = append(call.callee.blocks, moved)
	m.move(b.address()+b.someKey(c), call.address()+call.someKey(c)+"."+moved.address())
}

func (l *literal) change(c *configuration) {
	if choices := scalarWords[l.kind]; choices != nil {
		l.words[0] = pick(c, choices...)
		return
	}
	key := pick(c, words[:5]...)
	isFree := !slices.Contains(l.keys, key)
	at := c.random.IntN(len(l.words))
	switch how := pick(c, "drop", "insert", "reverse", "key", "word"); {
	case how == "drop" && len(l.words) > 1:
		l.keys = slices.Delete(l.keys, at, at+1)
		l.words = slices.Delete(l.words, at, at+1)
	case how == "insert" && isFree:
		at = pick(c, at, len(l.words))
		l.keys = slices.Insert(l.keys, at, key)
		l.words = slices.Insert(l.words, at, key)
	case how == "reverse":
		slices.Reverse(l.keys)
		slices.Reverse(l.words)
	case how == "key" && isFree:
		l.keys[at] = key
	default:
		l.words[at] = pick(c, words...)
	}
}

func (b *block) indexOf(name string) int {
	return slices.IndexFunc(b.arguments, func(a argument) bool { return a.name == name })
}

func rewriteArgument(c *configuration, _ *module, b *block) {
	if b.callee != nil {
		b.arguments[0].value = b.scope.of(text, 1)
		return
	}
	p := pick(c, b.resourceType.parameters...)
	if at := b.indexOf(p.name); at >= 0 {
		b.arguments[at].value = p.generate(b.scope)
	}
}

// toggleArgument sets an optional argument, drops it, or makes it null.
func toggleArgument(c *configuration, _ *module, b *block) {
	if b.callee != nil {
		b.arguments = b.arguments[:1]
		return
	}
	p := pick(c, b.resourceType.parameters...)
	switch at := b.indexOf(p.name); {
	case p.isRequired:
	case at < 0:
		b.arguments = append(b.arguments, argument{p.name, p.generate(b.scope)})
	case c.oneIn(3):
		b.arguments[at].value = fixed("null")
	default:
		b.arguments = slices.Delete(b.arguments, at, at+1)
	}
}

func respellArgument(c *configuration, _ *module, b *block) {
	if len(b.arguments) > 0 {
		a := &b.arguments[c.random.IntN(len(b.arguments))]
		a.value = format(pick(c, "[%s][0]", "{ it = %s }.it", "try(%s, null)", "one([for it in [%s] : it])"), a.value)
	}
}

// toggleValue gives a variable of the root a value in terraform.tfvars, or leaves it to its default.
func toggleValue(c *configuration, _ *module, _ *block) {
	v := pick(c, c.root().variables...)
	if at := slices.IndexFunc(c.values, func(a argument) bool { return a.name == v.name }); at >= 0 {
		c.values = slices.Delete(c.values, at, at+1)
	} else {
		c.values = append(c.values, argument{v.name, c.literal(v.kind)})
	}
}

func (m *module) move(from, to string) {
	m.refactorings = append(m.refactorings, fmt.Sprintf("moved {\n  from = %s\n  to = %s\n}\n", from, to))
}

// rename gives a block another name, with a moved block that is right, misspelt, in two steps, or missing.
func rename(c *configuration, m *module, b *block) {
	from := b.address()
	b.name = c.newName("r")
	to := b.address()
	switch pick(c, "right", "right", "right", "chain", "bad from", "bad to", "missing") {
	case "right":
		m.move(from, to)
	case "chain":
		m.move(from+"_between", to)
		m.move(from, from+"_between")
	case "bad from":
		m.move(from+"x", to)
	case "bad to":
		m.move(from, to+"x")
	}
}

// someKey returns a key that a block may well have an instance for.
func (b *block) someKey(c *configuration) string {
	keys := map[repetition][]string{single: {""}, counted: {"[0]", "[0]", "[1]"}, keyed: {`["a"]`, `["b"]`, `["c"]`}}
	return pick(c, keys[b.repetition]...)
}

func changeRepetition(c *configuration, m *module, b *block) {
	from := b.address() + b.someKey(c)
	was := b.repetition
	b.repeat(pick(c, single, counted, keyed))
	if b.repetition != was && c.oneIn(2) {
		m.move(from, b.address()+b.someKey(c))
	}
}

// moveInstance moves an instance from a key that no longer exists, or to one that does not.
func moveInstance(c *configuration, m *module, b *block) {
	if b.repetition == keyed {
		from := b.someKey(c)
		b.over = format(`{ for k, w in %s : (k == %s ? "moved" : k) => w }`, b.over, fixed(from[1:len(from)-1]))
		m.move(b.address()+from, b.address()+pick(c, `["moved"]`, `["moved"]`, `["astray"]`))
	}
}

func deleteBlock(c *configuration, m *module, b *block) {
	b.isDeleted = true
	if c.oneIn(2) {
		const removed = "removed {\n  from = %s\n  lifecycle {\n    destroy = %t\n  }\n}\n"
		m.refactorings = append(m.refactorings, fmt.Sprintf(removed, b.address(), c.oneIn(3)))
	}
}

func changeLifecycle(c *configuration, _ *module, b *block) {
	switch {
	case b.callee != nil:
	case len(b.lifecycle) > 0 && c.oneIn(2):
		b.lifecycle = nil
	default:
		b.addLifecycle()
	}
}
