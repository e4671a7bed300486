package reader

import (
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// evaluateConstant returns the value of an expression that may hold no reference and no call. It is Failed if it does.
func (r *moduleReader) evaluateConstant(n *syntax.Node) *value.Value {
	v, findings := evaluate.Constant(n)
	if len(findings) > 0 {
		r.Findings = append(r.Findings, findings...)
		r.mention(n)
	}
	if v == nil {
		return value.Of(value.Failed).At(n.Span)
	}
	return v
}

// neverNull are the settings for which null is an error, and not the same as leaving them out.
var neverNull = []string{"description", "sensitive", "nullable"}

// constant returns an argument that must be a constant of one kind. It is nil if that is absent, null or faulty.
func (r *moduleReader) constant(body *syntax.Node, name string, kind schema.Kind) *value.Value {
	n := body.Get(name)
	if n == nil {
		return nil
	}
	written := r.evaluateConstant(n)
	if written.Kind == value.Null && slices.Contains(neverNull, name) {
		r.errorf(model.RuleStructure, n.Span, "%q cannot be null; leave it out", name)
	}
	if written.Missing() || !written.Known() {
		return nil
	}
	v := convert.Scalar(written, kind)
	if v == nil {
		r.errorf(model.RuleStructure, n.Span, "%q must be %s, not %s", name, value.Noun(kind), value.Noun(written.Shape()))
		return nil
	}
	if v.Span != n.Span {
		v = v.Copy().At(n.Span)
	}
	return v
}

// flag reports whether a constant argument is true.
func (r *moduleReader) flag(body *syntax.Node, name string) bool {
	v := r.constant(body, name, schema.Boolean)
	return v != nil && v.Bool
}

// text returns a constant argument that is a string, or "".
func (r *moduleReader) text(body *syntax.Node, name string) string {
	if v := r.constant(body, name, schema.String); v != nil {
		return v.Str
	}
	return ""
}

// isText reports whether a node is a string that is written out.
func isText(n *syntax.Node) bool { return n.Is(syntax.String) && n.Tag == "" }

// isPlain reports whether a node is a list or a map that is written out, and not computed.
func isPlain(n *syntax.Node, kind syntax.Kind) bool { return n.Is(kind) && n.Tag == "" }
