package reader

import (
	"iter"
	"slices"
	"strings"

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
		var names []string
		for _, other := range r.blocks.All {
			if other.Type == block.Type && (len(block.Labels) == 1 || other.Labels[0].Text == block.Labels[0].Text) {
				names = append(names, other.Labels[len(other.Labels)-1].Text)
			}
		}
		r.reportNoBase(block.Type, block.name[strings.LastIndexByte(block.name, '.')+1:], block.nameSpan(), slices.Values(names))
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
	// What is overridden still counts as a use, since it is back as soon as the override file is gone.
	r.mention(base.Body)
	base.Body = merge(base.Body, block.Body)
	base.json = base.json || block.json
}

func (r *moduleReader) reportNoBase(noun, name string, at source.Span, declared iter.Seq[string]) {
	if r.lost || r.meant[name] {
		return
	}
	d := model.Errorf(model.RuleStructure, at, "there is no %s %s to override in the other files", noun, model.Quote(name))
	r.report(d.Suggest(name, declared))
}

// merge returns a new body in which the arguments of an override take the place of the base's, and its blocks that of
// all the base's blocks of their type. Only lifecycle blocks are merged in turn.
func merge(base, override *syntax.Node) *syntax.Node {
	merged := &syntax.Node{Kind: base.Kind, Style: base.Style, Span: base.Span, Tag: base.Tag, Items: base.Items}
	added := slices.Clone(override.Pairs)
	replaced := map[string]bool{}
	for i := range added {
		name := partName(&added[i])
		replaced[name] = true
		if lifecycle := bodyOf(base, "lifecycle"); lifecycle != nil && name == "lifecycle" && added[i].Value.Tag == hcl.Block {
			added[i].Value = merge(lifecycle, added[i].Value)
		}
	}
	for i := range base.Pairs {
		if !replaced[partName(&base.Pairs[i])] {
			merged.Pairs = append(merged.Pairs, base.Pairs[i])
		}
	}
	merged.Pairs = append(merged.Pairs, added...)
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
