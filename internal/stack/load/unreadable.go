package load

import (
	"errors"
	"io/fs"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
)

// ErrNotHere marks a file that is absent from this checkout, and may well be there when the stack is deployed.
var ErrNotHere = errors.New("it is not in this checkout")

// Unreadable is the finding for a file that is named at a place and cannot be read.
func Unreadable(name string, at source.Span, err error) model.Diagnostic {
	at = model.Within(at, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return model.Errorf(model.RuleMissingFile, at, "file %s does not exist; the name is relative to the file that it is written in", model.Quote(name))
	case errors.Is(err, source.ErrTooLarge):
		return model.Errorf(model.RuleInputLimit, at, "file %s cannot be read: %v", model.Quote(name), source.Cause(err))
	}
	d := model.Errorf(model.RuleMissingFile, at, "file %s cannot be read: %v", model.Quote(name), source.Cause(err))
	if errors.Is(err, source.ErrOutside) || errors.Is(err, ErrNotHere) {
		// The engine's client would read it, so it is no fault of the template's.
		d.Severity = model.Warning
		d.Outside = true
		d.Message += ", so changes to it go unnoticed"
	}
	return d
}
