package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"stack-lint/internal/source"
)

// An ignorePattern is a line of a .gitignore file, or an item of the configuration's "exclude", which applies under
// dir. Inside a repository git itself applies .gitignore; Walk needs it only outside one.
//
// doublestar does the matching, and this adds only git's rules for "!" and "/". A gitignore library would change
// what "exclude" means: it accepts braces ("{old,tmp}/") and a leading "./", which neither go-git's matcher nor
// sabhiram/go-gitignore does.
type ignorePattern struct {
	dir, glob            string
	negated, foldersOnly bool
}

func parseIgnorePattern(dir, pattern string) ignorePattern {
	rule := ignorePattern{dir: dir}
	pattern, rule.negated = strings.CutPrefix(pattern, "!")
	pattern, rule.foldersOnly = strings.CutSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	rule.glob = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return rule
}

// readIgnores returns the patterns of a folder's .gitignore, if it can be read.
func readIgnores(dir string) (ignores []ignorePattern) {
	file, err := source.Disk{}.Read(filepath.Join(dir, ".gitignore"))
	if err != nil {
		return nil
	}
	for line := range strings.Lines(file.Text) {
		line = strings.TrimRight(line, " \r\n")
		if line != "" && line[0] != '#' {
			ignores = append(ignores, parseIgnorePattern(dir, line))
		}
	}
	return ignores
}

// ignored reports whether the last pattern that matches a path leaves it out.
func ignored(ignores []ignorePattern, path string, isFolder bool) bool {
	for _, rule := range slices.Backward(ignores) {
		name := strings.TrimPrefix(filepath.ToSlash(strings.TrimPrefix(path, rule.dir)), "/")
		if (isFolder || !rule.foldersOnly) && doublestar.MatchUnvalidated(rule.glob, name) {
			return !rule.negated
		}
	}
	return false
}

// IgnoredUnder reports whether the .gitignore files in and below a folder cover a path, which need not exist.
func IgnoredUnder(top, path string, isFolder bool) bool {
	var ignores []ignorePattern
	at := top
	for name := range strings.SplitSeq(strings.TrimPrefix(path, source.ListingPath(top)), string(filepath.Separator)) {
		ignores = append(ignores, readIgnores(at)...)
		at = filepath.Join(at, name)
		if ignored(ignores, at, isFolder || at != path) {
			return true
		}
	}
	return false
}
