package value

import (
	"slices"
	"testing"

	"stack-lint/schema"
)

func set(items ...*Value) *Value {
	v := NewList(items...)
	v.Unordered = true
	return v
}

func TestSets(t *testing.T) {
	a, b, c := NewString("a"), NewString("b"), NewString("c")
	id := NewUnknown(schema.String, Term{Op: ID, Name: "db"})
	open := NewUnknown(schema.String, Term{Op: Parameter, Name: "zone"})
	for name, test := range map[string]struct {
		before, after *Value
		want          Sameness
	}{
		"another order":             {set(a, b), set(b, a), Same},
		"unknowns in another":       {set(id, open, a), set(a, open, id), Same},
		"another item":              {set(a, b), set(a, c), Different},
		"an unknown may repeat":     {set(a), set(a, open), Maybe},
		"an unknown may stand in":   {set(a, b), set(a, open), Maybe},
		"nothing can make up a set": {set(), set(open), Different},
	} {
		if got := Equal(test.before, test.after); got != test.want {
			t.Errorf("%s: got %d, want %d", name, got, test.want)
		}
	}
}

func TestDiffOfSetsPairsLikeItems(t *testing.T) {
	rule := func(name string, port int64) *Value {
		return NewMap(Field{Name: "name", Value: NewString(name)}, Field{Name: "port", Value: NewInt(port)})
	}
	found := new(Comparer).Diff(set(rule("ssh", 22), rule("web", 80)), set(rule("web", 443), rule("ssh", 22)))
	if len(found) != 1 || !slices.Equal(found[0].Path, []string{"0", "port"}) || found[0].Before.Int != 80 {
		t.Errorf("got %+v, want one difference of the port", found)
	}
}

func TestKeptValueOutlastsItsResource(t *testing.T) {
	length := NewCall(schema.Number, "length", NewUnknown(schema.String, Term{Op: ID, Name: "db"}))
	comparer := Comparer{Contagious: true, Renewed: func(string) Sameness { return Different }}
	if got := comparer.Compare(length, length); got != Different {
		t.Errorf("computed from a replaced resource: got %d, want Different", got)
	}
	if got := comparer.Compare(length, length.Kept()); got != Same {
		t.Errorf("kept: got %d, want Same", got)
	}
}
