package query

import (
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/authoring/layout"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
)

// Signature describes the innermost call around an offset, and says which part of its argument is being written.
// It returns nil outside a call. Like Complete, it works on half-typed text.
func (p *Project) Signature(path string, offset int) *answer.Signature {
	text, err := p.Loader.Read(path)
	if err != nil || p.IsEnvironment(path) {
		return nil
	}
	doc, cursor := syntax.Repair(text, offset, p.Platform.Grammar().Mode)
	if doc.Root == nil || cursor.Role == syntax.Nothing {
		return nil
	}
	f := p.cache(fileKey{path, false}, p.readRepaired(doc, false))
	if f.language() == nil {
		return nil
	}
	name, function, below := f.innermostCall(cursor)
	if function == nil || function.Usage == "" {
		return nil
	}
	return layout.Signature(name, function, below)
}

// innermostCall returns the last call on the way to a cursor, and the steps from its argument to the cursor.
func (f *file) innermostCall(cursor syntax.Cursor) (name string, function *model.Function, below []syntax.Step) {
	s := f.topSlot()
	for i, step := range cursor.Path {
		s = f.contentSlot(s, step.Node)
		var key *meaning
		if step.Pair != nil {
			key = f.keyMeaning(s, step.Node, step.Pair.Name)
		}
		if step.InKey {
			break
		}
		if key != nil && key.function != nil {
			name, function, below = key.name, key.function, cursor.Path[i+1:]
		}
		s = f.childSlot(s, step, key)
		tag := step.Target().Tag
		isBeingTyped := cursor.InTag && i == len(cursor.Path)-1
		if tagged := s.calls[f.language().Tags[tag]]; tagged != nil && !isBeingTyped {
			name, function, below = f.language().Tags[tag], tagged, cursor.Path[i+1:]
		}
	}
	return name, function, below
}
