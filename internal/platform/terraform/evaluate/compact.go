package evaluate

import (
	"crypto/sha256"
	varint "encoding/binary"
	"encoding/hex"
	"math"
	"slices"
	"strconv"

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
	d := digester{digests: map[*value.Value]digest{}, numbers: map[digest]int{}}
	d.write(v)
	form := value.NewString(hex.EncodeToString(d.text))
	summary := value.NewCall(v.As, "digest", append([]*value.Value{form}, d.leaves...)...).From(v)
	summary.Term.Schema = v.Term.Schema
	summary.Secret = v.HoldsSecret()
	return summary
}

// A digest is the start of a SHA-256 sum.
type digest [12]byte

// A digester writes values as bytes that are the same only for values of the same form.
type digester struct {
	// text holds the unfinished form of each value on the way to the one at hand.
	text    []byte
	digests map[*value.Value]digest
	// leaves are the unknowns whose values may change though they are written alike, and numbers their places there.
	leaves  []*value.Value
	numbers map[digest]int
}

// longestInline is the length up to which a string is quicker to write out than to sum up and remember.
const longestInline = 64

// write adds a value to the text: a short scalar in full, and anything else as its digest.
func (d *digester) write(v *value.Value) {
	if v.Kind != value.Unknown && len(v.Items)+len(v.Fields) == 0 && len(v.Str) <= longestInline {
		d.text = append(d.text, 's')
		d.writeForm(v)
		return
	}
	sum, known := d.digests[v]
	if !known {
		start := len(d.text)
		// The search for other values must know which part of a variable is read, so that is a leaf as a whole.
		isPart := isDirectPart(v)
		if isPart {
			d.writePath(v)
		} else {
			d.writeForm(v)
		}
		whole := sha256.Sum256(d.text[start:])
		d.text = d.text[:start]
		sum = digest(whole[:len(sum)])
		if isPart || v.Kind == value.Unknown && (v.Term.Op <= value.Attribute || v.Term.Fresh != value.Same) {
			sum = d.leafDigest(v, sum)
		}
		d.digests[v] = sum
	}
	d.text = append(append(d.text, 'd'), sum[:]...)
}

// writeForm adds all that a value is made of. Whatever has no fixed length follows its length.
func (d *digester) writeForm(v *value.Value) {
	d.text = strconv.AppendBool(append(d.text, byte(v.Kind)), v.Bool)
	d.text = varint.AppendVarint(d.text, v.Int)
	d.text = varint.AppendUvarint(d.text, math.Float64bits(v.Float))
	d.writeString(v.Str)
	fields := v.Fields
	if !slices.IsSortedFunc(fields, value.ByName) {
		fields = slices.SortedFunc(slices.Values(fields), value.ByName)
	}
	d.writeLength(len(fields))
	for _, field := range fields {
		d.writeString(field.Name)
		d.write(field.Value)
	}
	parts := v.Items
	if v.Kind == value.Unknown {
		d.text = append(d.text, byte(v.Term.Op))
		d.writeString(v.Term.Name)
		parts = v.Term.Args
	}
	d.writeLength(len(parts))
	for _, part := range parts {
		d.write(part)
	}
}

// isDirectPart reports whether a value is a variable, or is taken out of one by written keys and those of loops.
func isDirectPart(v *value.Value) bool {
	if isCall(v, "select") {
		key := v.Term.Args[1]
		return (key.Scalar() || isGenericKey(key)) && isDirectPart(v.Term.Args[0])
	}
	return v.IsTerm(value.Parameter)
}

// writePath is writeForm for such a part.
func (d *digester) writePath(v *value.Value) {
	if isCall(v, "select") {
		d.writePath(v.Term.Args[0])
		v = v.Term.Args[1]
	}
	d.writeForm(v)
}

func (d *digester) writeLength(length int) { d.text = varint.AppendUvarint(d.text, uint64(length)) }

func (d *digester) writeString(s string) {
	d.writeLength(len(s))
	d.text = append(d.text, s...)
}

// leafDigest returns what stands for a leaf, given the digest of its form: its place among the leaves.
func (d *digester) leafDigest(leaf *value.Value, form digest) (place digest) {
	if _, known := d.numbers[form]; !known {
		d.numbers[form] = len(d.leaves)
		d.leaves = append(d.leaves, leaf)
	}
	varint.PutUvarint(place[:], uint64(d.numbers[form]))
	return place
}
