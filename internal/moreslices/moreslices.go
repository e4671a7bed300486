// Package moreslices holds what the standard package slices lacks.
package moreslices

// Map returns the result of convert for each item. It returns nil for an empty list.
func Map[From, To any](list []From, convert func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// Filter returns the items that keep accepts, and leaves the list as it is.
func Filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items whose keys are not among some others. With both lists sorted it finds them in one pass;
// otherwise it may keep too many.
func Without[T any](list []T, others []string, key func(T) string) []T {
	return Filter(list, func(item T) bool {
		own := key(item)
		for len(others) > 0 && others[0] < own {
			others = others[1:]
		}
		return len(others) == 0 || others[0] != own
	})
}
