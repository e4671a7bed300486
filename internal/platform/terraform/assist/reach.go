package assist

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/schema"
)

const (
	// mostFollowed bounds how many variables and locals one hover follows.
	mostFollowed = 40
	// mostReached bounds how many resources it lists.
	mostReached = 8
)

// A reached is a resource that a name may destroy, with the arguments by which.
type reached struct {
	block *typedBlock
	by    []string
}

func (r reached) weight() schema.Weight {
	if t := r.block.found().Type; t != nil {
		return t.Stake.Weight
	}
	return schema.Ordinary
}

// describeReach lists the resources that a variable or a local may destroy, those with most to lose first.
// An empty list proves nothing, so nothing is said then.
func (a *assistant) describeReach(start symbol) string {
	all := a.reach(start)
	if len(all) == 0 {
		return ""
	}
	slices.SortStableFunc(all, func(x, y *reached) int { return cmp.Compare(y.weight(), x.weight()) })
	var lines []string
	for _, r := range all[:min(len(all), mostReached)] {
		line := markdown.Code(r.block.address()) + " by " + authoring.SomeOf(moreslices.Map(r.by, markdown.Code))
		if r.block.dir != filepath.Dir(a.path) {
			line += ", at " + authoring.LineLink(a.path, r.block.node.Span)
		}
		lines = append(lines, line)
	}
	if more := len(all) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprint(more, " more"))
	}
	return markdown.Paragraphs("**Changing it may destroy:**", markdown.Bullets(lines))
}

// reach follows a name as it is written, through locals and into the modules that are called, but not through the
// attributes of resources or through outputs.
func (a *assistant) reach(start symbol) (all []*reached) {
	queue := []symbol{start}
	for i := 0; i < min(len(queue), mostFollowed); i++ {
		for _, use := range a.occurrences(queue[i], a.module(queue[i].dir).files()) {
			if use.argument == nil || use.role == asKey {
				continue
			}
			if next := use.feeds(); next.address != "" && !slices.Contains(queue, next) {
				queue = append(queue, next)
			}
			argument := use.destroysBy()
			if argument == "" {
				continue
			}
			at := slices.IndexFunc(all, func(r *reached) bool { return r.block.node == use.body.owner.node })
			if at < 0 {
				all = append(all, &reached{use.body.owner, []string{argument}})
			} else if !slices.Contains(all[at].by, argument) {
				all[at].by = append(all[at].by, argument)
			}
		}
	}
	return all
}

// destroysBy names the argument that a word is in, if that is known to replace its resource or to decide its instances.
func (w word) destroysBy() string {
	b, name := w.body, w.argument.Name
	switch {
	case b.owner == nil || b.owner.Mode != config.Managed:
		return ""
	case b.Type == "resource" && (name == "count" || name == "for_each"):
		return name
	}
	to := b.target(name)
	if to.property == nil || len(to.path) == 0 || b.owner.ignores(to.path) || !to.replaces() {
		return ""
	}
	return to.path[len(to.path)-1]
}

// feeds returns the local or the called module's variable whose value a word is a part of, if any.
func (w word) feeds() symbol {
	if w.blockType == "locals" && w.Locals.Get(w.argument.Name) != nil {
		return symbol{w.dir, "local." + w.argument.Name}
	}
	if called := w.body.modules(); len(called) > 0 && called[0].Parameters.Get(w.argument.Name) != nil {
		return symbol{called[0].dir, "var." + w.argument.Name}
	}
	return symbol{}
}

// target returns the place in a provider's schema that an argument decides. For a dynamic block that is all its blocks.
func (b *body) target(argument string) place {
	if b.Type != "dynamic" {
		return b.place().field(argument)
	}
	blocks := b.owner.place()
	for i, name := range b.path {
		if i > 0 {
			blocks = blocks.body()
		}
		blocks = blocks.field(name)
	}
	return blocks
}
