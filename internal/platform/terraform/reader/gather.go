package reader

import (
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// A namedBlock is a block that declares a name.
type namedBlock struct {
	hcl.BlockOf
	// name is that of the declaration: "size", "aws_instance.web", "module.db", "provider.aws.west".
	name string
	// alias is that of a provider block.
	alias string
	// json is set if any of the body is written in JSON.
	json bool
	// overrides are the bodies that override files give for it, in order.
	overrides []*syntax.Node
	// scoped marks the data block of a check block.
	scoped bool
}

func (b *namedBlock) id() string { return b.Type + " " + b.name }

// nameSpan is where the last label is written.
func (b *namedBlock) nameSpan() source.Span { return b.Labels[len(b.Labels)-1].Span }

func (b *namedBlock) declaration() model.Declaration {
	return model.Declaration{Name: b.name, Key: b.nameSpan(), Node: b.Body}
}

// noun names the block in a message.
func (b *namedBlock) noun() string {
	return b.Type + " " + model.Quote(strings.TrimPrefix(b.name, b.Type+"."))
}

// gather checks the blocks of a file, and files them under their names.
func (r *moduleReader) gather(doc *syntax.Document) {
	if doc.Root == nil {
		return
	}
	r.checkBody(doc.Root, Grammar(), "a file")
	overrides := isOverride(doc.File.Path)
	for _, block := range hcl.Blocks(doc.Root) {
		shape := Grammar().Block(block.Type)
		switch {
		case shape == nil || len(block.Labels) != len(shape.Labels):
			r.noteMeant(block)
		case block.Type == "terraform":
			r.gatherSettings(block, overrides)
		case block.Type == "language":
		case block.Type == "locals":
			r.gatherLocals(block, overrides)
		case overrides && (len(block.Labels) == 0 || block.Type == "check"):
			r.errorf(model.RuleStructure, block.Key, "%s cannot be in an override file", blockNoun(block.Type))
		case len(block.Labels) == 0:
			r.unnamed = append(r.unnamed, block)
		case overrides:
			r.override(r.name(block))
		default:
			r.declare(r.name(block))
		}
	}
	if doc.JSON {
		// A misspelt type of block is an argument there, and may have been meant to declare anything.
		r.lost = r.lost || len(hcl.Arguments(doc.Root)) > 0
	}
}

// noteMeant keeps the names that a faulty block was meant to declare.
func (r *moduleReader) noteMeant(block hcl.BlockOf) {
	r.mention(block.Body)
	r.meant[""] = true
	for _, label := range block.Labels {
		r.meant[label.Text] = true
	}
	if len(block.Labels) == 0 || block.Type == "locals" {
		for _, argument := range hcl.Arguments(block.Body) {
			r.meant[argument.Name] = true
		}
	}
}

// name checks the labels of a block, and works out what it declares.
func (r *moduleReader) name(block hcl.BlockOf) *namedBlock {
	named := &namedBlock{BlockOf: block, json: isJSON(block.Key.File.Path)}
	parts := make([]string, 0, 3)
	if !slices.Contains([]string{"resource", "variable", "output"}, block.Type) {
		parts = append(parts, block.Type)
	}
	for _, label := range block.Labels {
		r.checkName(label.Text, label.Span)
		parts = append(parts, label.Text)
	}
	if block.Type == "provider" {
		if alias := r.constant(block.Body, "alias", schema.String); alias != nil {
			r.checkName(alias.Str, alias.Span)
			named.alias = alias.Str
			parts = append(parts, alias.Str)
		}
	}
	named.name = strings.Join(parts, ".")
	return named
}

func (r *moduleReader) checkName(name string, at source.Span) {
	if !hcl.IsName(name) {
		r.errorf(model.RuleStructure, at,
			`%s cannot be a name; start with a letter or "_", and use only letters, digits, "_" and "-"`, model.Quote(name))
	}
}

func (r *moduleReader) declare(block *namedBlock) {
	if first := r.blocks.Get(block.id()); first != nil {
		d := model.Errorf(model.RuleDuplicateKey, block.Key, "%s is declared twice in this module", block.noun())
		if block.Type == "provider" && block.alias == "" {
			d.Message += `; give one of them an "alias"`
		}
		r.report(d.Note(first.Key, "the first is here"))
		r.mention(block.Body)
		return
	}
	r.blocks.Add(block.id(), block)
	if block.Type != "check" {
		return
	}
	for _, data := range blocksOf(block.Body, "data") {
		if len(data.Labels) == len(typeAndName) {
			scoped := r.name(data)
			scoped.scoped = true
			r.declare(scoped)
		}
	}
}

func (r *moduleReader) gatherLocals(block hcl.BlockOf, overrides bool) {
	arguments := hcl.Arguments(block.Body)
	for i := range arguments {
		local := &arguments[i]
		first := r.locals.Get(local.Name)
		switch {
		case first == nil && overrides:
			r.reportNoBase("local", local.Name, local.Key, r.locals.Names())
		case first == nil:
			r.checkName(local.Name, local.Key)
			r.locals.Add(local.Name, local)
		case overrides:
			*first = *local
		default:
			d := model.Errorf(model.RuleDuplicateKey, local.Key, "local %s is declared twice in this module", model.Quote(local.Name))
			r.report(d.Note(first.Key, "the first is here"))
			r.mention(local.Value)
		}
	}
	for _, faulty := range hcl.Blocks(block.Body) {
		r.meant[faulty.Type] = true
	}
}
