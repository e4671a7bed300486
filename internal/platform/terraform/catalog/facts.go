package catalog

import "stack-lint/schema"

// Facts is what is known of a resource type that a schema.Type has no place for.
// Paths start at the top-level arguments, with "*" for every item of a list.
type Facts struct {
	// Resizes gives the effect of adding or removing a nested block, by the path of its list. A rule does not
	// reach the arguments inside the block, which Updates covers. A list with no rule is resized in place.
	Resizes []schema.UpdateRule
	// Moving maps each top-level attribute that an update in place makes unknown to the top-level
	// arguments whose change does so. None are listed if every update does.
	Moving map[string][]string
	// ZeroIsUnset marks a type written with the older plugin library, which stores false, 0, "" or an empty
	// collection for an argument that is not set. Going from unset to such a value is mostly no change.
	ZeroIsUnset bool

	// Conflicts lists pairs of top-level arguments or blocks that cannot both be set.
	Conflicts [][]string
	// ExactlyOne and AtLeastOne list groups of top-level arguments or blocks, of which so many must be set.
	ExactlyOne, AtLeastOne [][]string
	// Needs maps a top-level argument or block to those that must be set with it.
	Needs map[string][]string
}
