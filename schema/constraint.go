package schema

// Constraint limits a value that already has the right kind. Every field that
// is set must hold.
type Constraint struct {
	// Allowed is plain data. On a list it applies to each item.
	Allowed []any
	// IgnoreCase makes Allowed compare strings without regard to case.
	IgnoreCase bool

	// Pattern is a regular expression in Python's syntax. It is searched for,
	// unless Whole is set: then its first match from the start must end at the
	// end of the text.
	Pattern string
	Whole   bool

	// Range bounds a number; Length bounds characters, items or keys.
	Range, Length *Bounds
	Modulo        *Modulo
	// Unique forbids equal items in a list.
	Unique bool
	// Format names a check such as "ip_addr". One that needs a cloud, or is not
	// known, accepts everything.
	Format string
}

// Bounds is an interval. A nil end is open.
type Bounds struct {
	Min, Max                   *float64
	ExclusiveMin, ExclusiveMax bool
}

// Modulo accepts the numbers Offset + n*Step.
type Modulo struct {
	Step, Offset float64
}
