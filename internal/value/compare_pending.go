package value

// Pending says whether a value of the new version holds something that only the update itself will decide: a result of
// a resource that it makes or changes, or of a call that is made anew. Different is yes, and Same is no.
func (c *Comparer) Pending(v *Value) Sameness {
	if v == nil || v.Known() || c.Renewed == nil {
		return Same
	}
	result, ok := c.pending[v]
	if !ok {
		result = c.findPending(v)
		if c.pending == nil {
			c.pending = map[*Value]Sameness{}
		}
		c.pending[v] = result
	}
	return result
}

func (c *Comparer) findPending(v *Value) (result Sameness) {
	if v.Kind != Unknown {
		for _, field := range v.Fields {
			result = max(result, c.Pending(field.Value))
		}
		return max(result, c.anyPending(v.Items))
	}
	switch t := v.Term; {
	case t.Old:
		return Same
	case t.Op == ID || t.Op == Attribute:
		return max(c.Renewed(t.Name), c.revised(t), c.anyPending(t.Args))
	case t.Op == Choice:
		return max(c.Pending(t.Args[0]), either(c.Pending(t.Args[1]), c.Pending(t.Args[2])))
	case t.Op == Call && (t.Table || t.Name == selection) && len(t.Args) > 0 && t.Args[0].Kind != Unknown:
		// The key may lead to another entry than the one that is pending.
		return max(min(c.Pending(t.Args[0]), Maybe), c.anyPending(t.Args[1:]))
	}
	return max(v.Term.Fresh, c.anyPending(v.Term.Args))
}

func (c *Comparer) anyPending(values []*Value) (result Sameness) {
	for _, v := range values {
		result = max(result, c.Pending(v))
	}
	return result
}

// stored returns the known value that a reference, or a text made of references, keeps from before the update, or nil.
func (c *Comparer) stored(v *Value) *Value {
	if c.Stored == nil || !v.Is(Unknown) || c.Pending(v) != Same {
		return nil
	}
	var pieces []*Value
	for _, piece := range v.Pieces() {
		if piece.Kind == Unknown && piece.Term.readsResource() && !piece.Term.Old {
			piece = c.Stored(piece.Term)
		}
		if piece.Missing() || !piece.Known() || v.IsTerm(Concatenation) && piece.Kind != String {
			return nil
		}
		pieces = append(pieces, piece)
	}
	if len(pieces) == 1 {
		return pieces[0]
	}
	return Concat(pieces)
}
