package terraform_test

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"stack-lint/internal/moreslices"
)

// This file generates configurations. Their expressions are functions that write the text, so that a reference follows
// its block when an edit renames or repeats that. The old version is the text before the edits, and the new one after.

const editsOfEach = 5

// generateTrials returns several edits of each of some configurations, as OpenTofu applies each only once.
func generateTrials(seed uint64, count int) (trials []trial) {
	for number := range uint64(count) {
		for variant := range uint64(editsOfEach) {
			old := newConfiguration(rand.New(rand.NewPCG(seed, number)))
			c := newConfiguration(rand.New(rand.NewPCG(seed, number)))
			c.random = rand.New(rand.NewPCG(seed, number<<8|variant|1<<63))
			names := c.edit()
			id := fmt.Sprintf("%d/%d/%d (%s)", seed, number, variant, strings.Join(names, ", "))
			told := trial{ID: id, Template: ".", Before: old.files(), After: c.files()}
			hideUneditedValues(old, c)
			told.blind = &trial{ID: id, Template: ".", Before: old.files(), After: c.files()}
			trials = append(trials, told)
		}
	}
	return trials
}

// hideUneditedValues takes away the value of each variable of the root that has the same in both versions.
func hideUneditedValues(before, after *configuration) {
	for i := range before.root().variables {
		was, is := &before.root().variables[i], &after.root().variables[i]
		if before.valueOf(was) == after.valueOf(is) {
			before.hide(was)
			after.hide(is)
		}
	}
}

func (c *configuration) root() *module { return c.modules[len(c.modules)-1] }

func (c *configuration) valueOf(v *variable) string {
	if at := slices.IndexFunc(c.values, func(a argument) bool { return a.name == v.name }); at >= 0 {
		return c.values[at].value()
	}
	return v.fallback()
}

func (c *configuration) hide(v *variable) {
	v.fallback = nil
	c.values = slices.DeleteFunc(c.values, func(a argument) bool { return a.name == v.name })
}

type configuration struct {
	random *rand.Rand
	// modules has the root last.
	modules []*module
	// literals are all that are written anywhere.
	literals []*literal
	// values are the lines of terraform.tfvars.
	values    []argument
	usesCloud bool
	lastName  int
}

type module struct {
	folder    string
	variables []variable
	locals    []local
	blocks    []*block
	output    expression
	// refactorings are its moved and removed blocks.
	refactorings []string
}

type variable struct {
	name     string
	kind     kind
	fallback expression
}

type local struct {
	name  string
	kind  kind
	value expression
}

type argument struct {
	name  string
	value expression
}

type repetition int

const (
	single repetition = iota
	counted
	keyed
)

// A block is a resource, or a call of a module.
type block struct {
	// scope is what its expressions can refer to.
	scope        scope
	resourceType *resourceType
	callee       *module
	name         string
	file         string
	repetition   repetition
	// over is the value of count or for_each, and item is the text that tells the instances apart.
	over, item expression
	arguments  []argument
	// nested writes its nested blocks, and may be nil.
	nested    expression
	lifecycle []argument
	dependsOn *block
	isDeleted bool
}

func pick[T any](c *configuration, choices ...T) T { return choices[c.random.IntN(len(choices))] }

func (c *configuration) oneIn(n int) bool { return c.random.IntN(n) == 0 }

func (c *configuration) newName(prefix string) string {
	c.lastName++
	return fmt.Sprint(prefix, c.lastName)
}

func newConfiguration(random *rand.Rand) *configuration {
	c := &configuration{random: random}
	c.usesCloud = c.oneIn(3)
	var callee *module
	for _, folder := range pick(c, []string{}, []string{"app"}, []string{"app"}, []string{"app/part", "app"}) {
		callee = c.addModule(folder, callee, 2)
	}
	root := c.addModule(".", callee, 3+random.IntN(3))
	for _, v := range root.variables {
		if c.oneIn(2) {
			c.values = append(c.values, argument{v.name, c.literal(v.kind)})
		}
	}
	return c
}

func (c *configuration) addModule(folder string, callee *module, resources int) *module {
	m := &module{folder: folder}
	c.modules = append(c.modules, m)
	for _, k := range []kind{text, pick(c, list, mapping), pick(c, number, boolean, list)} {
		m.variables = append(m.variables, variable{c.newName("v"), k, c.literal(k)})
	}
	for i := range resources {
		if c.oneIn(3) {
			k := pick(c, text, list, mapping)
			known := scope{configuration: c, module: m, locals: m.locals}
			m.locals = append(m.locals, local{c.newName("l"), k, known.of(k, 2)})
		}
		c.addBlock(m, nil)
		if callee != nil && (i == 0 || c.oneIn(4)) {
			c.addBlock(m, callee)
		}
	}
	m.output = scope{configuration: c, module: m, locals: m.locals, blocks: m.blocks}.reference()
	return m
}

// addBlock adds a call of a module, or a resource if callee is nil.
func (c *configuration) addBlock(m *module, callee *module) {
	b := &block{callee: callee, name: c.newName("r"), file: pick(c, "main.tf", "main.tf", "more.tf")}
	b.scope = scope{configuration: c, module: m, locals: m.locals, blocks: slices.Clip(m.blocks), owner: b, readsInput: true}
	b.repeat(pick(c, single, single, counted, keyed))
	m.blocks = append(m.blocks, b)
	if len(b.scope.blocks) > 0 && c.oneIn(8) {
		b.dependsOn = pick(c, b.scope.blocks...)
	}
	if callee != nil {
		for i, v := range callee.variables {
			if i == 0 {
				b.arguments = append(b.arguments, argument{v.name, b.scope.of(text, 2)})
			} else if c.oneIn(2) {
				b.arguments = append(b.arguments, argument{v.name, b.scope.known().of(v.kind, 1)})
			}
		}
		return
	}
	b.resourceType = pick(c, localTypes...)
	if c.usesCloud && !c.oneIn(3) {
		b.resourceType = pick(c, cloudTypes...)
	}
	for _, p := range b.resourceType.parameters {
		if p.isRequired || !c.oneIn(4) {
			b.arguments = append(b.arguments, argument{p.name, p.generate(b.scope)})
		}
	}
	if b.resourceType.nested != nil {
		b.nested = b.resourceType.nested(b.scope)
	}
	if c.oneIn(3) {
		b.addLifecycle()
	}
}

// repeat gives a block a new count or for_each, or none.
func (b *block) repeat(how repetition) {
	s := b.scope.known()
	b.repetition = how
	items := s.of(list, 1)
	alike := moreslices.Filter(b.scope.blocks, func(other *block) bool { return other.repetition == how })
	switch {
	case how == single:
		b.item = fixed(`"a"`)
	case len(alike) > 0 && s.oneIn(2):
		b.follow(pick(s.configuration, alike...))
	case how == counted && s.oneIn(2):
		b.over = format("length(%s)", items)
		b.item = format("element(concat(%s, [\"z\"]), count.index)", items)
	case how == counted:
		b.over = pick(s.configuration, s.of(number, 1), format("%s ? 1 : 0", s.of(boolean, 1)))
		b.item = fixed(`"n${count.index}"`)
	case s.oneIn(2):
		b.over = format("toset(%s)", items)
		b.item = fixed("each.key")
	default:
		b.over = s.of(mapping, 1)
		b.item = fixed(pick(s.configuration, "each.key", "each.value"))
	}
}

// follow gives a block an instance for each of another's, which it reads, for as long as the two are repeated alike.
func (b *block) follow(other *block) {
	how := b.repetition
	attribute := other.someAttribute(b.scope.configuration)
	written := func(ifCounted, ifKeyed, otherwise string) expression {
		return func() string {
			switch {
			case other.isDeleted || other.repetition != how:
				return otherwise
			case how == counted:
				return strings.ReplaceAll(ifCounted, "OTHER", other.address())
			}
			return strings.ReplaceAll(ifKeyed, "OTHER", other.address())
		}
	}
	b.over = written("length(OTHER)", "OTHER", map[repetition]string{counted: "1", keyed: `{ a = "a" }`}[how])
	b.item = written("OTHER[count.index]."+attribute, "each.value."+attribute, `"a"`)
}

func (b *block) someAttribute(c *configuration) string {
	if b.callee != nil {
		return "result"
	}
	return pick(c, b.resourceType.attributes...)
}

// addLifecycle gives a resource a lifecycle setting, in place of any of the same name.
func (b *block) addLifecycle() {
	c := b.scope.configuration
	name := pick(c, b.resourceType.parameters...).name
	if slices.Contains([]string{"keepers", "triggers", "metadata"}, name) && c.oneIn(2) {
		name += `["a"]`
	}
	settings := []argument{
		{"ignore_changes", fixed("[" + name + "]")},
		{"ignore_changes", fixed(pick(c, "["+name+"]", "all"))},
		{"create_before_destroy", fixed("true")},
		{"prevent_destroy", fixed("true")},
	}
	for _, other := range b.scope.blocks {
		// OpenTofu refuses a trigger that has no instances, so few are repeated.
		if other.callee == nil && len(settings) < 7 && (other.repetition == single || c.oneIn(4)) {
			settings = append(settings, argument{"replace_triggered_by", other.trigger(c)})
		}
	}
	setting := pick(c, settings...)
	b.lifecycle = slices.DeleteFunc(b.lifecycle, func(a argument) bool { return a.name == setting.name })
	b.lifecycle = append(b.lifecycle, setting)
}

// trigger names a resource, or an attribute of it, in replace_triggered_by.
func (b *block) trigger(c *configuration) expression {
	attribute := pick(c, "", ".id", "."+pick(c, b.resourceType.parameters...).name)
	return func() string {
		switch {
		case b.isDeleted:
			return "[]"
		case b.repetition != single:
			return "[" + b.address() + "]"
		}
		return "[" + b.address() + attribute + "]"
	}
}

func (b *block) address() string {
	if b.callee != nil {
		return "module." + b.name
	}
	return b.resourceType.name + "." + b.name
}

func (b *block) String() string {
	var lines []string
	if b.callee != nil {
		lines = append(lines, fmt.Sprintf("module %q {", b.name), fmt.Sprintf(`  source = "./%s"`, path.Base(b.callee.folder)))
	} else {
		lines = append(lines, fmt.Sprintf("resource %q %q {", b.resourceType.name, b.name))
	}
	if b.repetition != single {
		lines = append(lines, fmt.Sprintf("  %s = %s", map[repetition]string{counted: "count", keyed: "for_each"}[b.repetition], b.over()))
	}
	lines = append(lines, writeArguments("  ", b.arguments)...)
	if b.nested != nil {
		lines = append(lines, b.nested())
	}
	if b.dependsOn != nil && !b.dependsOn.isDeleted {
		lines = append(lines, "  depends_on = ["+b.dependsOn.address()+"]")
	}
	if len(b.lifecycle) > 0 {
		lines = slices.Concat(lines, []string{"  lifecycle {"}, writeArguments("    ", b.lifecycle), []string{"  }"})
	}
	return strings.Join(lines, "\n") + "\n}\n"
}

func writeArguments(indent string, arguments []argument) (lines []string) {
	for _, a := range arguments {
		lines = append(lines, indent+a.name+" = "+a.value())
	}
	return lines
}

const requireOpenStack = `terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}
`

func (c *configuration) files() map[string]string {
	files := map[string]string{}
	for _, line := range writeArguments("", c.values) {
		files["terraform.tfvars"] += line + "\n"
	}
	for _, m := range c.modules {
		main := path.Join(m.folder, "main.tf")
		if c.usesCloud {
			files[path.Join(m.folder, "versions.tf")] = requireOpenStack
		}
		for _, v := range m.variables {
			files[main] += fmt.Sprintf("variable %q {\n  type = %s\n", v.name, v.kind)
			if v.fallback != nil {
				files[main] += "  default = " + v.fallback() + "\n"
			}
			files[main] += "}\n"
		}
		for _, l := range m.locals {
			files[main] += fmt.Sprintf("locals {\n  %s = %s\n}\n", l.name, l.value())
		}
		for _, b := range m.blocks {
			if !b.isDeleted {
				files[path.Join(m.folder, b.file)] += b.String()
			}
		}
		files[main] += strings.Join(m.refactorings, "")
		files[main] += fmt.Sprintf("output \"result\" {\n  value = %s\n}\n", m.output())
	}
	return files
}
