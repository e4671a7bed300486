package edit

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// versionParts splits "8.0.mysql_aurora.3.04.1" or "OpenSearch_2.13" into its numbers and words.
func versionParts(version string) []string {
	return strings.FieldsFunc(version, func(r rune) bool { return strings.ContainsRune("._-", r) })
}

// compareVersions orders two versions by their first differing numbers. It gives 0 if one only spells out the
// other, as "8.0.35" does "8.0", or if they first differ in a word, which has no order.
func compareVersions(a, b []string) int {
	for i := range min(len(a), len(b)) {
		x, xErr := strconv.Atoi(a[i])
		y, yErr := strconv.Atoi(b[i])
		switch {
		case xErr == nil && yErr == nil && x != y:
			return cmp.Compare(x, y)
		case (xErr != nil || yErr != nil) && a[i] != b[i]:
			return 0
		}
	}
	return 0
}

var IsDowngrade = Texts(func(before, after string) bool {
	return compareVersions(versionParts(before), versionParts(after)) > 0
})

// RaisesFirst holds if the version grows within its first so many numbers.
func RaisesFirst(count int) Question {
	return Texts(func(before, after string) bool {
		from := versionParts(before)
		return compareVersions(from[:min(count, len(from))], versionParts(after)) < 0
	})
}

// MinorVersionMoves holds for versions such as "1.31" if the step between their second numbers passes a check.
func MinorVersionMoves(holds func(step int) bool) Question {
	return Texts(func(before, after string) bool {
		from, to := versionParts(before), versionParts(after)
		// YAML reads an unquoted 1.30 as 1.3, which no cluster has run.
		isShort := func(parts []string) bool { return len(parts) < 2 || len(parts[1]) < 2 }
		if slices.ContainsFunc([][]string{from, to}, isShort) || from[0] != to[0] {
			return false
		}
		x, xErr := strconv.Atoi(from[1])
		y, yErr := strconv.Atoi(to[1])
		return xErr == nil && yErr == nil && holds(y-x)
	})
}
