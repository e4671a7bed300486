package scenario

import (
	"cmp"
	"slices"
	"strconv"

	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// A part is a parameter of a Language, or something within it that the template reads: groups, groups[*] and
// groups[*].size are three. Each gets its value by itself, so that a witness sets only what matters.
type part struct {
	*clues
	name      string
	parameter *parameter
	parent    *part
	children  []*part
	// key leads here from the parent. It is nil for a parameter, and for what stands for each item.
	key *value.Value
	// shape is its type in the old version.
	shape *schema.Property
	// newShape is a parameter's type in the new version.
	newShape *schema.Property
	// isNew marks an attribute that the edit adds, which no deployment can have set.
	isNew bool
	// enumerated means that its validations allow nothing but literals.
	enumerated bool
}

func (p *part) root() *part {
	if p.parent == nil {
		return p
	}
	return p.parent.root()
}

func (p *part) isEachItem() bool { return p.parent != nil && p.key == nil }

// isRequired reports whether the part has a value whether or not one is chosen for it.
func (p *part) isRequired() bool {
	return p.parent != nil && (!p.key.Is(value.String) || slices.Contains(p.parent.shape.Required, p.key.Str))
}

// isSelection reports whether a value is taken out of another by one key.
func isSelection(v *value.Value) bool {
	return v.IsTerm(value.Call) && v.Term.Name == "select" && len(v.Term.Args) == 2
}

// partName names the part that a term reads, or returns "".
func partName(v *value.Value, open map[string]*parameter) string {
	if v.IsTerm(value.Parameter) && open[v.Term.Name] != nil {
		return v.Term.Name
	}
	if !isSelection(v) {
		return ""
	}
	switch whole, key := partName(v.Term.Args[0], open), v.Term.Args[1]; {
	case whole == "":
		return ""
	case !key.Scalar() || key.Secret:
		return whole + "[*]"
	case key.Kind == value.String:
		return whole + "." + key.Str
	default:
		return whole + "[" + strconv.FormatInt(key.Int, 10) + "]"
	}
}

// walkParts is like walk, but gives each part that is read with the value that holds it, and not the parts around it.
func walkParts(v *value.Value, open map[string]*parameter, each func(read, holder *value.Value)) {
	seen := map[*value.Value]bool{}
	var enter func(v, holder *value.Value)
	enter = func(v, holder *value.Value) {
		switch {
		case v == nil || v.Known():
		case partName(v, open) != "":
			each(v, holder)
			for ; isSelection(v); v = v.Term.Args[0] {
				enter(v.Term.Args[1], v)
			}
		case !seen[v]:
			seen[v] = true
			for _, inner := range partsOf(v) {
				enter(inner, v)
			}
		}
	}
	enter(v, nil)
}

// partOf returns the part that a term reads, and adds it and those around it to the evidence.
func (t *tracer) partOf(read *value.Value) *part {
	name := partName(read, t.open)
	if p := t.parts[name]; p != nil {
		return p
	}
	p := &part{clues: &clues{}, name: name}
	if read.IsTerm(value.Parameter) {
		p.parameter = t.open[name]
		p.shape = t.language.Shape(p.parameter.before)
		p.newShape = t.language.Shape(p.parameter.declaration())
		t.names = append(t.names, name)
	} else {
		p.parent = t.partOf(read.Term.Args[0])
		p.parent.children = append(p.parent.children, p)
		p.parameter = p.parent.parameter
		if key := read.Term.Args[1]; key.Scalar() && !key.Secret {
			p.key = key
		}
		t.describe(p)
	}
	t.parts[name] = p
	t.clues[name] = p.clues
	return p
}

// describe finds the type of a part that is within another.
func (t *tracer) describe(p *part) {
	outer := p.parent.shape
	p.shape = cmp.Or(outer.Element, &schema.Property{})
	switch {
	case p.parent.isNew:
		p.isNew = true
	case !p.key.Is(value.String):
	case outer.Fields != nil:
		p.shape = cmp.Or(outer.Fields[p.key.Str], p.shape)
		p.isNew = outer.Fields[p.key.Str] == nil
	case p.shape.Kind == schema.Any:
		old := t.oldReads()
		p.isNew = old.byName[p.parent.name] && !old.whole[p.parent.name] && !old.all[p.name]
	}
}

// reads say how a version uses the parts of its parameters. Where a type is left open, that is all that tells which
// attributes a value has.
type reads struct {
	// all has each part that is read, byName those of which an attribute is, and whole those that are used as they are.
	all, byName, whole map[string]bool
}

func (s *Searcher) readsOf(top *eval.Stack) reads {
	found := reads{all: map[string]bool{}, byName: map[string]bool{}, whole: map[string]bool{}}
	note := func(read, holder *value.Value) {
		if !holder.IsTerm(value.Call) || !s.language.IsPlain(holder) {
			found.whole[partName(read, s.open)] = true
		}
		for ; isSelection(read); read = read.Term.Args[0] {
			found.all[partName(read, s.open)] = true
			if read.Term.Args[1].Kind == value.String {
				found.byName[partName(read.Term.Args[0], s.open)] = true
			}
		}
	}
	visit(top, func(r *eval.Resource) {
		walkParts(r.Exists(), s.open, note)
		if r.Template() == nil {
			walkParts(r.Properties(), s.open, note)
		}
	})
	return found
}
