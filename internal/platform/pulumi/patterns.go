package pulumi

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"stack-lint/internal/platform/pulumi/packages"
)

// matchesAddress implements stack.Platform.MatchesAddress, for a resource's key or its type. A type has several
// spellings, and a pattern in any of them must match: programs say "aws:s3:Bucket", and plans "aws:s3/bucket:Bucket".
func matchesAddress(pattern, name string, _ bool) bool {
	if matchesText(pattern, name) {
		return true
	}
	token, isType := packages.ParseToken(name)
	if !isType {
		return false
	}
	if wanted, ok := packages.ParseToken(pattern); ok && wanted == token {
		return true
	}
	return matchesText(pattern, token.Short()) || matchesText(pattern, token.Package+":"+token.Module+":"+token.Name)
}

// matchesText matches a glob in which "/" is a character like any other, as neither a key nor a type is a path.
func matchesText(pattern, text string) bool {
	const noSeparator = "\x00"
	return doublestar.MatchUnvalidated(
		strings.ReplaceAll(pattern, "/", noSeparator), strings.ReplaceAll(text, "/", noSeparator))
}
