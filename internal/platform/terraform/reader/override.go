package reader

import (
	"iter"
	"slices"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
)

// override merges a block of an override file into the block of the same name.
func (r *moduleReader) override(block *namedBlock) {
	base := r.blocks.Get(block.id())
	switch {
	case base == nil && block.Type == "provider" && block.alias == "":
		// A provider with no block has an empty configuration.
		r.declare(block)
		return
	case base == nil:
		name := block.name[strings.LastIndexByte(block.name, '.')+1:]
		r.reportNoBase(block.Type, name, block.nameSpan(), r.namesLike(block))
		r.mention(block.Body)
		return
	}
	if dependsOn := block.Body.Pair("depends_on"); dependsOn != nil && len(dependsOn.Value.Items) > 0 {
		r.errorf(model.RuleStructure, dependsOn.Key, `an override file cannot set "depends_on"`)
	}
	for _, inner := range slices.Concat(hcl.Blocks(block.Body), hcl.Blocks(bodyOf(block.Body, "lifecycle"))) {
		isCondition := inner.Type == "precondition" || inner.Type == "postcondition" ||
			inner.Type == "validation" && block.Type == "variable"
		if isCondition {
			r.errorf(model.RuleStructure, inner.Key, "%s cannot be in an override file", blockNoun(inner.Type))
		}
	}
	base.overrides = append(base.overrides, block.Body)
	base.json = base.json || block.json
}

// applyOverrides gives each block its merged body.
func (r *moduleReader) applyOverrides() {
	for _, block := range r.blocks.All {
		if len(block.overrides) == 0 {
			continue
		}
		bodies := append([]*syntax.Node{block.Body}, block.overrides...)
		// What is overridden still counts as a use, since it is back as soon as the override file is gone.
		r.mentions = append(r.mentions, bodies...)
		block.Body = merge(bodies...)
	}
}

// namesLike yields the last labels of the declared blocks that differ from a block in nothing else.
func (r *moduleReader) namesLike(block *namedBlock) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, other := range r.blocks.All {
			isLike := other.Type == block.Type && (len(block.Labels) == 1 || other.Labels[0].Text == block.Labels[0].Text)
			if isLike && !yield(other.Labels[len(other.Labels)-1].Text) {
				return
			}
		}
	}
}

func (r *moduleReader) reportNoBase(noun, name string, at source.Span, declared iter.Seq[string]) {
	if r.lost || r.meant[name] || len(r.Findings) > limits.Faults {
		return
	}
	d := model.Errorf(model.RuleStructure, at, "there is no %s %s to override in the other files", noun, model.Quote(name))
	r.report(d.Suggest(name, declared))
}

// merge returns one body for a base and its overrides, in that order. The arguments of a later one take the place of
// earlier ones, and its blocks that of all earlier blocks of their type. Only lifecycle blocks are merged in turn.
func merge(bodies ...*syntax.Node) *syntax.Node {
	// last gives the place of the last body that has a part.
	last := map[string]int{}
	var lifecycles []*syntax.Node
	for place, body := range bodies {
		for i := range body.Pairs {
			last[partName(&body.Pairs[i])] = place
		}
		if lifecycle := bodyOf(body, "lifecycle"); lifecycle != nil {
			lifecycles = append(lifecycles, lifecycle)
		}
	}
	base := bodies[0]
	merged := &syntax.Node{Kind: base.Kind, Style: base.Style, Span: base.Span, Tag: base.Tag, Items: base.Items}
	for place, body := range bodies {
		for _, pair := range body.Pairs {
			if last[partName(&pair)] != place {
				continue
			}
			if len(lifecycles) > 1 && pair.Value == lifecycles[len(lifecycles)-1] {
				pair.Value = merge(lifecycles...)
			}
			merged.Pairs = append(merged.Pairs, pair)
		}
	}
	return merged
}

// partName returns the name of an argument, or the type of the blocks that a block makes.
func partName(pair *syntax.Pair) string {
	block, ok := hcl.AsBlock(pair)
	switch {
	case !ok:
		return pair.Name
	case block.Type == "dynamic" && len(block.Labels) > 0:
		return block.Labels[0].Text
	}
	return block.Type
}
