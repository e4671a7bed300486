package lsp

import (
	"fmt"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
)

var tagsByRule = map[string]protocol.DiagnosticTag{
	"unused-parameter": protocol.DiagnosticTagUnnecessary,
	"deprecated":       protocol.DiagnosticTagDeprecated,
}

// diagnostic converts a finding. One in the old version of a file is put at the start of the current one.
func (s *server) diagnostic(v *view, finding answer.Diagnostic) protocol.Diagnostic {
	enc := s.client.encoding()
	out := protocol.Diagnostic{
		Severity: [...]protocol.DiagnosticSeverity{
			answer.Error:   protocol.DiagnosticSeverityError,
			answer.Warning: protocol.DiagnosticSeverityWarning,
			answer.Info:    protocol.DiagnosticSeverityInformation,
		}[finding.Severity],
		Source:  optional("stack-lint"),
		Message: protocol.String(finding.Message),
	}
	if !finding.Old {
		out.Range = v.rangeIn(enc, finding.Location)
	}
	if finding.Rule != "" {
		out.Code = protocol.String(finding.Rule)
	}
	takes := s.client.TextDocument.PublishDiagnostics
	if tag, ok := tagsByRule[finding.Rule]; ok && takes.TagSupport.has(tag) {
		out.Tags = protocol.NewDiagnosticTags(tag)
	}
	if !takes.RelatedInformation {
		return out
	}
	for _, related := range finding.Related {
		note := protocol.DiagnosticRelatedInformation{
			Location: v.location(enc, related.Location),
			Message:  related.Message,
		}
		if related.Old {
			// The editor cannot open the old text, and the same range of the new one would mislead.
			note.Location.Range = protocol.Range{}
			note.Message = fmt.Sprintf("line %d of the old version: %s", related.Start.Line, related.Message)
		}
		out.RelatedInformation = append(out.RelatedInformation, note)
	}
	return out
}

// convert maps a slice. The result is never nil, so that an empty one is sent as [] and not as null.
func convert[From, To any](items []From, each func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = each(item)
	}
	return converted
}

func optional(text string) (o protocol.Optional[string]) {
	if text != "" {
		o.Set(text)
	}
	return o
}
