package provider

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A version is the major, minor and patch number of a release. A suffix such as "-beta1" is left out, since a
// preview has about the types of its release.
type version [3]int

// noLimit is greater than any number in a version.
const noLimit = math.MaxInt32

func (v version) before(other version) bool { return slices.Compare(v[:], other[:]) < 0 }
func (v version) major() int                { return v[0] }

// next returns the first version after all that share the numbers up to a position.
func (v version) next(position int) version {
	v[position]++
	clear(v[position+1:])
	return v
}

// previous returns the last version that could come before v.
func (v version) previous() version {
	for i := 2; i > 0; i-- {
		if v[i] > 0 {
			v[i]--
			return v
		}
		v[i] = noLimit
	}
	v[0]--
	return v
}

var constraintPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(=|!=|>=|<=|>|<|~>)?\s*v?(\d{1,9}(?:\.\d{1,9}){0,2})(?:[-+][\w.+-]+)?\s*$`)
})

// parseVersion takes up to three numbers with dots between them. Those that are missing are zero.
func parseVersion(text string) (v version) {
	for i, number := range strings.SplitN(text, ".", len(v)) {
		v[i], _ = strconv.Atoi(number)
	}
	return v
}

// A versionRange is the versions that some constraints allow: first to last, but for those excluded.
type versionRange struct {
	first, last version
	excluded    []version
	// hasFirst is set if a constraint names a lower bound.
	hasFirst bool
}

// parseRange reads constraints such as ">= 5.1, != 5.3.0, < 7". It is not ok if one is malformed or they allow nothing.
func parseRange(constraints ...string) (r versionRange, ok bool) {
	r.last = version{noLimit, noLimit, noLimit}
	ok = true
	for part := range strings.SplitSeq(strings.Join(constraints, ","), ",") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		if match := constraintPattern().FindStringSubmatch(part); match != nil {
			r.narrow(match[1], match[2])
		} else {
			ok = false
		}
	}
	return r, ok && !r.last.before(r.first)
}

func (r *versionRange) narrow(operator, number string) {
	v := parseVersion(number)
	switch operator {
	case "", "=":
		r.from(v)
		r.upTo(v)
	case "!=":
		r.excluded = append(r.excluded, v)
	case ">=":
		r.from(v)
	case ">":
		r.from(v.next(2))
	case "<=":
		r.upTo(v)
	case "<":
		r.upTo(v.previous())
	case "~>":
		// Only the last number may grow. For a provider, "~> 5" is read as "~> 5.0".
		r.from(v)
		r.upTo(v.next(max(0, strings.Count(number, ".")-1)).previous())
	}
}

func (r *versionRange) from(v version) {
	r.hasFirst = true
	if r.first.before(v) {
		r.first = v
	}
}

func (r *versionRange) upTo(v version) {
	if v.before(r.last) {
		r.last = v
	}
}

func (r versionRange) allowsMajor(major int) bool {
	return r.first.major() <= major && major <= r.last.major()
}

// needsLaterThan reports whether only versions after v are allowed.
func (r versionRange) needsLaterThan(v version) bool {
	return v.before(r.first) || r.first == v && slices.Contains(r.excluded, v)
}
