package query

import (
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// Refactorings returns the rewritings of what is at an offset: a literal moved to a new parameter, or a parameter's
// default put in the place of each use. They are only candidates. The caller must plan each before it offers it.
func (p *Project) Refactorings(path string, offset int) (found []answer.Refactoring) {
	f := p.open(path)
	if f == nil || f.repaired || f.template == nil || f.language() == nil {
		return nil
	}
	for _, rewrite := range []func(int) answer.Refactoring{f.extractParameter, f.inlineParameter} {
		if candidate := rewrite(offset); len(candidate.Edits) > 0 {
			found = append(found, candidate)
		}
	}
	return found
}

// isRespelled reports whether a number is written otherwise than its value would be, as 5.10 and 010 are. An engine
// may pass such a number on as its text or as its value, depending on where it stands, so it is left where it is.
func isRespelled(written *syntax.Node, v *value.Value) bool {
	isNumber := v.Kind == value.Int || v.Kind == value.Float
	return isNumber && written != nil && written.Text != v.JSONText()
}

// readsParameter reports whether a function's argument is the name of a parameter.
func readsParameter(function *model.Function) bool {
	kind := nameKind(function, 0)
	return kind == model.ParameterName || kind == model.ParameterOrResourceName
}
