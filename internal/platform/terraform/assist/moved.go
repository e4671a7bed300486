package assist

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax/hcl"
)

// A relocation works out the moved blocks for the renaming of a resource or a module call.
//
// If the old version has the block, a move from its address is added, and the earlier moves to that address stay, so
// that they form a chain. If not, no state has that address yet, and those moves are led to the new one.
type relocation struct {
	*module
	resource *model.Resource
	from, to string

	edits   []model.Edit
	warning string
	// adds is set if a move is added, and dropped has the moved blocks that are deleted.
	adds    bool
	dropped []source.Span
}

func (r *relocation) plan() error {
	for _, removal := range config.ModuleOf(r.Module).Removals {
		if len(removal.From) > 0 && removal.From[0].Name == r.to {
			return fmt.Errorf("the removed block at %s names %s", authoring.LineName(r.path, removal.Span), model.Quote(r.to))
		}
	}
	// No move may start at an address that is declared. If one led here, this rename undoes it.
	for _, move := range r.Moves {
		if move.From[0].Name != r.to {
			continue
		}
		if !r.leadsHere(move) || !r.drop(move) {
			return fmt.Errorf("the moved block at %s starts from %s; choose another name, or remove that block",
				authoring.LineName(r.path, move.Span), model.Quote(r.to))
		}
	}
	// With no old version to ask, a block too many does no harm, and one too few destroys the resource.
	old, known := r.old()
	r.adds = !known || old != nil && (old.Incomplete || old.Resources.Get(r.from) != nil)
	if !r.adds {
		return nil
	}
	if old != nil && old.Resources.Get(r.to) != nil {
		r.warning = fmt.Sprintf("The old version has %s too. Until that is destroyed, nothing can be moved there.",
			model.Quote(r.to))
	}
	text := fmt.Sprintf("moved {\n\tfrom = %s\n\tto   = %s\n}", r.from, r.to)
	if block := r.resource.Node.Span; !isJSON(block.File.Path) {
		r.edits = append(r.edits, insertBlockAfter(block, text))
	} else if file := r.nativeFile(); file != nil {
		r.edits = append(r.edits, appendBlock(file, text))
	} else {
		r.warning = fmt.Sprintf("Add a moved block from %s to %s, or the next apply destroys it and creates another.",
			r.from, r.to)
	}
	return nil
}

// leadsHere reports whether a move of a whole block is the start of a chain that ends at the renamed one.
func (r *relocation) leadsHere(move model.Move) bool {
	isWhole := func(address model.Address) bool { return len(address) == 1 && address[0].Key == "" }
	for range r.Moves {
		if !isWhole(move.From) || !isWhole(move.To) {
			return false
		}
		if move.To[0].Name == r.from {
			return true
		}
		next := slices.IndexFunc(r.Moves, func(other model.Move) bool { return slices.Equal(other.From, move.To) })
		if next < 0 {
			return false
		}
		move = r.Moves[next]
	}
	return false
}

// drop deletes a moved block with the blank lines before it, and reports whether it can.
func (r *relocation) drop(move model.Move) bool {
	file := move.Span.File
	doc := r.parse(file.Path)
	if doc == nil || isJSON(file.Path) {
		return false
	}
	for _, block := range hcl.Blocks(doc.Root) {
		if block.Key.Start != move.Span.Start {
			continue
		}
		start := len(strings.TrimRight(file.Text[:block.Key.Start], " \t\r\n"))
		span := file.Span(start, int(block.Body.Span.End))
		r.dropped = append(r.dropped, span)
		r.edits = append(r.edits, model.Edit{Span: span})
		return true
	}
	return false
}

// leaves reports whether a use of the old name is to stay as it is.
func (r *relocation) leaves(use word) bool {
	isDropped := slices.ContainsFunc(r.dropped, func(block source.Span) bool {
		return block.File.Path == use.span.File.Path && touches(block, int(use.span.Start))
	})
	// A move to one instance, or to something inside a module, is ordered after the new one by the engine itself.
	endsChain := use.blockType == "moved" && use.argument != nil && use.argument.Name == "to" &&
		unquoted(use.argument.Value.Span).End == use.span.End
	return isDropped || r.adds && endsChain
}
