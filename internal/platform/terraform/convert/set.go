package convert

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/value"
)

// Set returns a set of items that are of one type: without repeats, and in the order in which Terraform goes through
// them. Unknown items come after the known ones, in an order that does not depend on how they were written.
func Set(items []*value.Value) *value.Value {
	type member struct {
		*value.Value
		key string
	}
	members := make([]member, len(items))
	for i, item := range items {
		members[i] = member{item, item.Str}
		if item.Kind != value.String {
			members[i].key = Key(item)
		}
	}
	order := func(a, b member) int {
		x, _ := a.Number()
		y, _ := b.Number()
		return cmp.Or(cmp.Compare(rank(a.Value), rank(b.Value)), cmp.Compare(x, y), strings.Compare(a.key, b.key))
	}
	slices.SortStableFunc(members, order)
	kept := make([]*value.Value, 0, len(members))
	for i, m := range members {
		repeats := i > 0 && order(members[i-1], m) == 0 && value.Equal(members[i-1].Value, m.Value) == value.Same
		if !repeats {
			kept = append(kept, m.Value)
		}
	}
	set := value.NewList(kept...)
	set.Unordered = true
	return set
}

func rank(v *value.Value) int {
	switch {
	case v.Missing():
		return 2
	case v.Opaque():
		return 1
	}
	return 0
}

// Key returns a text that two known values share only if they are equal, and that sorts lists and maps as Terraform
// sorts them in a set. Values with unknown parts may share a key though they differ.
func Key(v *value.Value) string { return string(appendKey(nil, v, keyDepth)) }

// keyDepth is how many terms within terms a key tells apart. They share their arguments, so all could be too many.
const keyDepth = 4

func appendKey(key []byte, v *value.Value, depth int) []byte {
	switch v.Kind {
	case value.String:
		return strconv.AppendQuote(key, v.Str)
	case value.Bool:
		if v.Bool {
			return append(key, 'T')
		}
		return append(key, 'F')
	case value.Int, value.Float:
		return append(key, Text(v)...)
	case value.List:
		key = append(key, '[')
		for _, item := range v.Items {
			key = append(appendKey(key, item, depth), ';')
		}
		return append(key, ']')
	case value.Map:
		key = append(key, '{')
		for _, field := range slices.SortedFunc(slices.Values(v.Fields), value.ByName) {
			key = append(strconv.AppendQuote(key, field.Name), ':')
			key = append(appendKey(key, field.Value, depth), ';')
		}
		return append(key, '}')
	case value.Unknown:
		key = append(append(key, '?', '0'+byte(v.Term.Op)), v.Term.Name...)
		for i := 0; depth > 0 && i < len(v.Term.Args); i++ {
			key = appendKey(append(key, ','), v.Term.Args[i], depth-1)
		}
		return key
	}
	return append(key, '~')
}
