package terraform

import (
	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
)

// checkMove reports a move from an instance that is still made, or from a block that a called module still has.
// The reader reports a block of the module itself, as that takes no evaluation.
func checkMove(s *eval.Stack, move model.Move) {
	if len(move.From) == 1 && move.From[0].Key == "" {
		return
	}
	var r *eval.Resource
	inside := s
	for _, step := range move.From {
		if r != nil {
			inside = r.Child()
		}
		if inside == nil {
			return
		}
		r = inside.Resources.Get(step.Name + step.Key)
		if r == nil || !r.Exists().Is(value.Bool) || !r.Exists().Bool {
			return
		}
	}
	d := model.Errorf(model.RuleStructure, move.FromSpan, "%s is still declared, so it cannot be moved",
		model.Quote(s.Semantics.Spell(move.From)))
	s.Scope().Report(model.Fault{Diagnostic: d.Note(r.Span, "it is declared here")})
}
