package evaluate

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"stack-lint/internal/value"
)

// mostTermParts is the size past which an unknown is summed up. Terms share their parts, but whatever walks one meets
// each part as often as it is used, and in a module with many open variables that grows without bound.
const mostTermParts = 1500

// compact returns a value itself, or for a large unknown a small one with the same identity: a digest of its form,
// and the variables and attributes that it is made of. Two that are made alike are still the same, and any others may
// differ.
func compact(v *value.Value) *value.Value {
	if v.Kind != value.Unknown || v.PartCount() <= mostTermParts || v.HoldsFailed() {
		return v
	}
	d := digester{digests: map[*value.Value]string{}, numbers: map[string]int{}}
	form := value.NewString(d.digest(v))
	summary := value.NewCall(v.As, "digest", append([]*value.Value{form}, d.leaves...)...).From(v)
	summary.Term.Schema = v.Term.Schema
	summary.Secret = v.HoldsSecret()
	return summary
}

type digester struct {
	digests map[*value.Value]string
	// leaves are the unknowns whose values may change though they are written alike, and numbers their places there.
	leaves  []*value.Value
	numbers map[string]int
}

func (d *digester) digest(v *value.Value) string {
	if known, ok := d.digests[v]; ok {
		return known
	}
	text := fmt.Appendf(nil, "%d %t %d %v %q", v.Kind, v.Bool, v.Int, v.Float, v.Str)
	parts := v.Items
	for _, field := range slices.SortedFunc(slices.Values(v.Fields), value.ByName) {
		text = fmt.Appendf(text, "%q%s", field.Name, d.digest(field.Value))
	}
	if v.Kind == value.Unknown {
		text = fmt.Appendf(text, "%d%q", v.Term.Op, v.Term.Name)
		parts = v.Term.Args
	}
	for _, part := range parts {
		text = append(text, d.digest(part)...)
	}
	if v.Kind == value.Unknown && (v.Term.Op <= value.Attribute || v.Term.Fresh != value.Same) {
		text = fmt.Appendf(nil, "leaf %d", d.number(v, string(text)))
	}
	sum := sha256.Sum256(text)
	d.digests[v] = hex.EncodeToString(sum[:12])
	return d.digests[v]
}

// number returns the place of a leaf, which its text identifies.
func (d *digester) number(leaf *value.Value, text string) int {
	if _, known := d.numbers[text]; !known {
		d.numbers[text] = len(d.leaves)
		d.leaves = append(d.leaves, leaf)
	}
	return d.numbers[text]
}
