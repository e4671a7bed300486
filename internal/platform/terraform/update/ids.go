package update

import (
	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
)

// settleIDs decides an uncertain difference by the attributes that the ids in it equal, as that from aws_s3_bucket.logs.id
// to aws_s3_bucket.logs.bucket. It returns the difference, and whether there is any.
func settleIDs(v *plan.Verdict, d value.Difference) (value.Difference, bool) {
	if !d.Uncertain || d.Before.Missing() || d.After.Missing() || v.Comparer().Pending(d.After) != value.Same {
		return d, true
	}
	before := withoutIDs(v.Before.Stack.Root(), d.Before)
	after := withoutIDs(v.Top(), d.After)
	if before == d.Before && after == d.After {
		return d, true
	}
	sameness := v.Comparer().Compare(before, after)
	d.Uncertain = sameness != value.Different
	return d, sameness != value.Same
}

// withoutIDs writes the ids in a text as the attributes that they equal. It returns the value itself if it has none.
func withoutIDs(top *eval.Stack, text *value.Value) *value.Value {
	if text.IsTerm(value.Concatenation) {
		var pieces []*value.Value
		isRespelt := false
		for _, piece := range text.Pieces() {
			respelt := withoutIDs(top, piece)
			isRespelt = isRespelt || respelt != piece
			pieces = append(pieces, respelt)
		}
		if isRespelt {
			return value.Concat(pieces)
		}
	}
	if !text.IsTerm(value.ID) || text.Term.Old {
		return text
	}
	r := top.At(text.Term.Name)
	if r == nil || r.Type() == nil || provider.IDAttribute(r.Type().Name) == "" {
		return text
	}
	attribute := attributeOf(r, []*value.Value{value.NewString(provider.IDAttribute(r.Type().Name))}, text.Span)
	if attribute.Missing() || attribute.Is(value.Failed) {
		return text
	}
	return attribute
}
