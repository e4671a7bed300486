package update

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	spelling "stack-lint/internal/spell"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/schema"
)

// This file explains the deletions that look like renames, and writes the moved blocks that would avoid them.

// Conclude implements plan.Updates.
func (Updates) Conclude(listed []*plan.Verdict) {
	type blocks struct {
		old, now *model.Resource
		in       *eval.Stack
	}
	var order []blocks
	groups := map[blocks][]rename{}
	for _, v := range listed {
		if v.RenamedTo() == nil {
			continue
		}
		r := newRename(v)
		key := blocks{v.Before.Definition, v.RenamedTo().Definition, r.in}
		if groups[key] == nil {
			order = append(order, key)
		}
		groups[key] = append(groups[key], r)
	}
	for _, key := range order {
		explainRenames(groups[key])
	}
	explainShifts(listed)
}

// A rename is a deleted resource with the created one that looks like it.
type rename struct {
	*plan.Verdict
	// in is the stack of the module in which a moved block belongs, and from and to are relative to it.
	in       *eval.Stack
	from, to model.Address
}

func newRename(v *plan.Verdict) rename {
	from, to := v.Top().Destination(v.Before), v.RenamedTo().Path
	in := v.RenamedTo().Stack
	for len(in.Path()) >= len(from) || !from.HasPrefix(in.Path()) {
		in = in.Owner.Stack
	}
	return rename{v, in, from[len(in.Path()):], to[len(in.Path()):]}
}

// withoutKeys is the rename of the whole block.
func (r rename) withoutKeys() rename {
	for _, address := range []*model.Address{&r.from, &r.to} {
		*address = slices.Clone(*address)
		(*address)[len(*address)-1].Key = ""
	}
	return r
}

// explainRenames deals with the instances of one block that look like those of another, or like others of itself.
func explainRenames(renames []rename) {
	var moves []rename
	keepKeys := true
	for _, r := range renames {
		c := r.Leading()
		c.Remedy = ""
		c.Message = "it is renamed to " + model.Quote(r.RenamedTo().Address) + ", which destroys it and creates another"
		switch {
		case len(r.from) > 1 || len(r.to) > 1:
			c.Message = "it is now declared as " + model.Quote(r.RenamedTo().Address) +
				", which destroys it and creates another"
		case slices.Equal(r.from, r.to):
			c.Message = lostInstance(r.Verdict, r.RenamedTo())
		case len(r.Siblings()) > 0:
			c.Message = "its key changes, which destroys it and creates " + model.Quote(r.RenamedTo().Address)
		}
		if argument := r.replacedAnyway(); argument != "" {
			c.Message += "; a moved block would not spare it, as " + argument + " changes too"
			continue
		}
		// Unknown numbers and unknown names are spelt alike.
		keepKeys = keepKeys && repeatWord(r.Before) == repeatWord(r.RenamedTo())
		keepKeys = keepKeys && r.from.Last().Key == r.to.Last().Key && !slices.Equal(r.from, r.to)
		moves = append(moves, r)
	}
	if len(moves) == 0 {
		return
	}
	blocks := moves
	if keepKeys && slices.Equal(moves[0].withoutKeys().from, moves[len(moves)-1].withoutKeys().from) &&
		slices.Equal(moves[0].withoutKeys().to, moves[len(moves)-1].withoutKeys().to) {
		blocks = []rename{moves[0].withoutKeys()}
	}
	remedy, fixes := advise(blocks)
	for _, r := range moves {
		if !r.explainMisspeltSource() {
			r.Leading().Remedy = remedy
			r.Leading().RemedyStandsAlone = true
			r.Leading().Fixes = fixes
		}
	}
}

// replacedAnyway names an argument whose new value would replace the resource at its new address, or returns "".
func (r rename) replacedAnyway() string {
	now := r.RenamedTo()
	for _, d := range r.Comparer().Diff(r.Before.Properties(), now.Properties()) {
		isKnown := d.Before != nil && d.After != nil && d.Before.Known() && d.After.Known()
		if isKnown && len(d.Path) > 0 && now.Type().EffectOf(d.Path) == schema.Replace && !now.Ignores(d.Path) {
			return d.Path[0]
		}
	}
	return ""
}

// advise words the moved blocks for some renames, and gives the fix that writes them.
func advise(blocks []rename) (remedy string, fixes []model.Fix) {
	first := blocks[0]
	if slices.ContainsFunc(blocks, func(r rename) bool { return isHidden(r.from) || isHidden(r.to) }) {
		return "add a moved block for each instance", nil
	}
	ends := fmt.Sprintf("from %s to %s", written(first, first.from), written(first, first.to))
	remedy = "add a moved block " + ends
	if len(blocks) > 1 {
		remedy = "add a moved block for each instance, such as " + ends
	}
	anchor := first.in.Template.Resources.Get(first.to[0].Name)
	if anchor.Node == nil || !anchor.Node.Span.Valid() || strings.HasSuffix(anchor.Node.Span.File.Path, ".json") {
		return remedy, nil
	}
	var text strings.Builder
	for _, r := range blocks {
		fmt.Fprintf(&text, "\n\nmoved {\n  from = %s\n  to   = %s\n}", written(r, r.from), written(r, r.to))
	}
	title := "Add the moved block"
	if len(blocks) > 1 {
		title += "s"
	}
	return remedy, []model.Fix{{Title: title, Edits: []model.Edit{insertAfter(anchor.Node.Span, text.String())}}}
}

// insertAfter adds text after a block, with the file's own line ends.
func insertAfter(block source.Span, text string) model.Edit {
	end := int(block.End)
	if strings.Contains(block.File.Text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return model.Edit{Span: block.File.Span(end, end), Text: text}
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

// written spells an address as a moved block has it.
func written(r rename, address model.Address) string {
	return templateEscapes.Replace(spell(r.Verdict, address))
}

// isHidden reports whether an address has a key that is secret or not known, and so cannot be written.
func isHidden(address model.Address) bool {
	return slices.ContainsFunc(address, func(step model.Step) bool {
		return step.Key == "[*]" || strings.HasPrefix(step.Key, "[(")
	})
}

// explainMisspeltSource looks for a moved block that leads to the new address, but from one that the old version does
// not have. It reports whether the deletion is explained by a moved block.
func (r rename) explainMisspeltSource() bool {
	applied := cmp.Or(r.Top().RelocationOf(r.Before), &eval.Relocation{}).Moves
	if last := len(applied) - 1; last >= 0 && isAstray(r.Verdict, applied[last]) {
		explainAstray(r.Verdict, applied[last])
		return true
	}
	for i := range r.in.Template.Moves {
		move := &r.in.Template.Moves[i]
		if len(move.To) != len(r.to) || len(move.From) == 0 || !covers(move.To, r.to) || r.Edited(move.FromSpan) == nil {
			continue
		}
		if slices.Contains(applied, move) || r.Top().Previous().Locate(slices.Concat(r.in.Path(), move.From)) != nil {
			continue
		}
		meant := r
		if move.IsWhole() && r.from.Last().Key == r.to.Last().Key {
			meant = r.withoutKeys()
		}
		from := spell(r.Verdict, move.From)
		if from == spell(r.Verdict, meant.from) || isHidden(meant.from) {
			continue
		}
		c := r.Leading()
		c.Message = fmt.Sprintf("the moved block for %s starts from %s, which the old version does not have",
			model.Quote(spell(r.Verdict, move.To)), model.Quote(from))
		c.Edit = move.FromSpan
		c.Chain = nil
		suggest(c, move.FromSpan, written(r, meant.from))
		return true
	}
	return false
}

// nearest returns the candidate that an address is likely a slip for, or the only one, or "".
func nearest(address string, candidates []string) string {
	if found := spelling.Nearest(address, slices.Values(candidates)); found != "" || len(candidates) != 1 {
		return found
	}
	// Only the name may differ.
	if kind, _, _ := strings.Cut(address, "."); strings.HasPrefix(candidates[0], kind+".") {
		return candidates[0]
	}
	return ""
}

// suggest adds "did you mean" and its fix to a cause, unless what was meant is "".
func suggest(c *plan.Cause, at source.Span, meant string) {
	if meant == "" {
		return
	}
	c.Suggestion = meant
	if !strings.HasSuffix(at.File.Path, ".json") {
		c.Fixes = []model.Fix{{Title: "Change to " + meant, Edits: []model.Edit{{Span: at, Text: meant}}}}
	}
}
