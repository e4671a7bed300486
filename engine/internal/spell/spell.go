// Package spell finds the name that a misspelt one was meant to be.
package spell

import (
	"iter"
	"strings"
)

// Nearest returns the candidate that is a slip of the hand away from name, or "".
// Of equally near ones it takes the first in alphabetical order.
func Nearest(name string, candidates iter.Seq[string]) string {
	// A shared namespace makes long names look alike, so only the last part earns slack.
	last := name[strings.LastIndexByte(name, ':')+1:]
	limit := min(1+len(last)/5, 3)
	if len(last) < 3 {
		limit = 0
	}
	best, folded := "", fold(name)
	for candidate := range candidates {
		if candidate == name || len(candidate) > len(name)+2*limit+2 || len(name) > len(candidate)+2*limit+2 {
			continue
		}
		if d := Distance(folded, fold(candidate)); d < limit || d == limit && (best == "" || candidate < best) {
			best, limit = candidate, d
		}
	}
	return best
}

// fold drops the differences between the usual ways to join words.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// Distance counts the insertions, deletions, substitutions and swaps of neighbours that turn a into b.
func Distance(a, b string) int {
	const longest = 256
	if len(a) > longest || len(b) > longest {
		return longest
	}
	width := len(b) + 1
	rows := make([]int, 3*width)
	older, last, row := rows[:width], rows[width:2*width], rows[2*width:]
	for j := range last {
		last[j] = j
	}
	for i := 1; i <= len(a); i++ {
		row[0] = i
		for j := 1; j < width; j++ {
			row[j] = min(last[j], row[j-1], last[j-1]) + 1
			if a[i-1] == b[j-1] {
				row[j] = last[j-1]
			} else if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				row[j] = min(row[j], older[j-2]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
