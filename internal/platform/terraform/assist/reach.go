package assist

import (
	"fmt"
	"slices"

	"stack-lint/internal/authoring/markdown"
	"stack-lint/internal/platform/terraform/config"
)

const (
	// mostFollowed bounds how many variables and locals one hover follows.
	mostFollowed = 40
	// mostReached bounds how many resources it lists.
	mostReached = 8
)

// describeReach lists the resources that a variable or a local may replace. It follows the name as it is written,
// through locals and into the modules that are called, and not through the attributes of resources or through outputs.
// So an empty list proves nothing, and nothing is said then.
func (a *assistant) describeReach(start symbol) string {
	var lines []string
	add := func(block *typedBlock, why string) {
		if line := markdown.Code(block.address()) + why; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	queue := []symbol{start}
	for i := 0; i < min(len(queue), mostFollowed); i++ {
		for _, use := range a.occurrences(queue[i], a.module(queue[i].dir).files()) {
			if use.argument == nil || use.role == asKey {
				continue
			}
			b, name := use.body, use.argument.Name
			next := use.feeds()
			switch {
			case next.address != "" && !slices.Contains(queue, next):
				queue = append(queue, next)
			case b.owner == nil || b.owner.Mode != config.Managed:
			case b.Type == "resource" && (name == "count" || name == "for_each"):
				add(b.owner, ", whose instances it decides")
			default:
				if to := b.target(name); to.property != nil && len(to.path) > 0 && !b.owner.ignores(to.path) && to.mayReplace() {
					add(b.owner, " by "+markdown.Code(to.path[len(to.path)-1]))
				}
			}
		}
	}
	if len(lines) == 0 {
		return ""
	}
	if more := len(lines) - mostReached; more > 0 {
		lines = append(lines[:mostReached], fmt.Sprint(more, " more"))
	}
	return markdown.Paragraphs("**Changing it may destroy:**", markdown.Bullets(lines))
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
