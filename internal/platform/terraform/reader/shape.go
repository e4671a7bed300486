package reader

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/spell"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// checkBody reports what a body holds against its shape, at all depths. Where names it in messages: `a "moved" block`.
// It leaves missing arguments to require, since an override file may supply them or do without.
func (r *moduleReader) checkBody(body *syntax.Node, shape *hcl.Shape, where string) {
	var first map[string]source.Span
	for i := range body.Pairs {
		block, isBlock := hcl.AsBlock(&body.Pairs[i])
		inner := shape.Block(block.Type)
		switch {
		case !isBlock:
			r.checkArgument(&body.Pairs[i], shape, where)
		case inner == nil:
			r.checkUnknownBlock(block, shape, where)
		case inner.Type == "dynamic":
			// Its form is checked where it is compiled, at any depth.
		case len(block.Labels) != len(inner.Labels):
			r.report(wrongLabels(block, inner))
		case inner.Once && first[inner.Type].Valid():
			d := model.Errorf(model.RuleStructure, block.TypeSpan, "%s may hold only one %q block", where, inner.Type)
			r.report(d.Note(first[inner.Type], "the first is here"))
		default:
			if inner.Once {
				if first == nil {
					first = map[string]source.Span{}
				}
				first[inner.Type] = block.TypeSpan
			}
			r.checkBody(block.Body, inner, blockNoun(inner.Type))
		}
	}
}

// blockNoun names a type of block that the language defines, with its article.
func blockNoun(blockType string) string {
	if strings.ContainsRune("aeiou", rune(blockType[0])) {
		return `an "` + blockType + `" block`
	}
	return `a "` + blockType + `" block`
}

func (r *moduleReader) checkArgument(pair *syntax.Pair, shape *hcl.Shape, where string) {
	switch {
	case shape.Argument(pair.Name) != nil:
	case shape.Open && (pair.Name != "lifecycle" || shape.Block(pair.Name) == nil):
		// A schema may have an argument with the name of one of the language's other blocks.
	case shape.Block(pair.Name) != nil:
		r.errorf(model.RuleStructure, pair.Key, `%s is a block, not an argument; remove the "="`, model.Quote(pair.Name))
		r.mention(pair.Value)
	case shape.Type == "" && !isJSON(pair.Key.File.Path):
		r.errorf(model.RuleUnknownKey, pair.Key,
			`the argument %s is outside any block; values go in a "locals" block or a .tfvars file`, model.Quote(pair.Name))
		r.mention(pair.Value)
	default:
		r.report(unknownName("argument", pair.Name, pair.Key, shape, where))
		r.mention(pair.Value)
	}
}

func (r *moduleReader) checkUnknownBlock(block hcl.BlockOf, shape *hcl.Shape, where string) {
	takesOnlyArguments := slices.Contains([]string{"locals", "module", "required_providers", "connection"}, shape.Type)
	switch {
	case shape.Argument(block.Type) != nil && (!shape.Open || takesOnlyArguments):
		r.report(notABlock(block))
	case takesOnlyArguments && len(block.Labels) == 0 && nearestName(block.Type, shape) == "":
		r.report(notABlock(block))
	case shape.Open && !takesOnlyArguments:
		return
	case shape.Type == "" && Grammar().Block("terraform").Block(block.Type) != nil:
		r.errorf(model.RuleUnknownKey, block.TypeSpan, `%s belongs in a "terraform" block`, blockNoun(block.Type))
	default:
		r.report(unknownName("block", block.Type, block.TypeSpan, shape, where))
	}
	r.mention(block.Body)
}

func notABlock(block hcl.BlockOf) model.Diagnostic {
	d := model.Errorf(model.RuleStructure, block.TypeSpan, `%s is an argument, not a block; add "="`, model.Quote(block.Type))
	if len(block.Labels) == 0 {
		d.Fixes = []model.Fix{{Title: `Add "="`, Edits: []model.Edit{{Span: block.TypeSpan, Text: block.Type + " ="}}}}
	}
	return d
}

// namesIn lists the arguments and the types of block of a shape.
func namesIn(shape *hcl.Shape) (names []string) {
	for _, argument := range shape.Arguments {
		names = append(names, argument.Name)
	}
	for _, block := range shape.Blocks {
		if block.Type != escapeType {
			names = append(names, block.Type)
		}
	}
	return names
}

func nearestName(name string, shape *hcl.Shape) string {
	return spell.Nearest(name, slices.Values(namesIn(shape)))
}

// unknownName is the finding for an argument or a block that a shape does not have.
func unknownName(noun, name string, at source.Span, shape *hcl.Shape, where string) model.Diagnostic {
	names := namesIn(shape)
	d := model.Errorf(model.RuleUnknownKey, at, "unknown %s %s in %s", noun, model.Quote(name), where)
	d = d.Suggest(name, slices.Values(names))
	if d.Suggestion == "" && !shape.Open {
		d.Message += "; it takes " + model.Join(names, "and")
	}
	return d
}

func wrongLabels(block hcl.BlockOf, shape *hcl.Shape) model.Diagnostic {
	at := block.Key
	if len(block.Labels) > len(shape.Labels) {
		at.Start = block.Labels[len(shape.Labels)].Span.Start
	}
	if len(shape.Labels) == 0 {
		return model.Errorf(model.RuleStructure, at, "%s takes no label", blockNoun(shape.Type))
	}
	example := shape.Type
	for _, label := range shape.Labels {
		example += fmt.Sprintf(" %q", strings.ToUpper(label))
	}
	count := [...]string{1: "one label", 2: "two labels"}[len(shape.Labels)]
	return model.Errorf(model.RuleStructure, at, "%s takes %s, as in: %s {", blockNoun(shape.Type), count, example)
}

// require returns an argument that a block must have, or reports that it is missing and returns nil.
func (r *moduleReader) require(block hcl.BlockOf, name string) *syntax.Node {
	if n := block.Body.Get(name); n != nil {
		return n
	}
	// One that is misspelt, or written as a block, has been reported.
	for i := range block.Body.Pairs {
		written := block.Body.Pairs[i].Name
		if inner, ok := hcl.AsBlock(&block.Body.Pairs[i]); ok {
			written = inner.Type
		}
		isMisspelt := spell.Nearest(written, slices.Values([]string{name})) != ""
		if written == name || isMisspelt && block.Type != "module" {
			return nil
		}
	}
	d := model.Errorf(model.RuleStructure, block.Key, "%s needs the argument %q", blockNoun(block.Type), name)
	d.Names = []string{name}
	r.report(d)
	return nil
}

// blocksOf returns the blocks of one type in a body.
func blocksOf(body *syntax.Node, blockType string) (blocks []hcl.BlockOf) {
	if body == nil {
		return nil
	}
	for i := range body.Pairs {
		if !strings.HasPrefix(body.Pairs[i].Name, blockType) {
			continue
		}
		if block, ok := hcl.AsBlock(&body.Pairs[i]); ok && block.Type == blockType {
			blocks = append(blocks, block)
		}
	}
	return blocks
}

// bodyOf returns the body of the first block of a type, or nil.
func bodyOf(body *syntax.Node, blockType string) *syntax.Node {
	if blocks := blocksOf(body, blockType); len(blocks) > 0 {
		return blocks[0].Body
	}
	return nil
}
