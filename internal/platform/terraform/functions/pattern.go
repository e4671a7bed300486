package functions

import (
	"regexp"
	"slices"
	"strings"

	"stack-lint/internal/limits"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func patternFunctions() []definition {
	return []definition{
		{
			"regex(pattern string, text string) any",
			"The first match of a pattern: its text, or a list or map of its groups. No match is an error.", partial, regex,
		},
		{
			"regexall(pattern string, text string) list",
			"All matches of a pattern, each as regex gives it.", partial, regexAll,
		},
		{
			"replace(text string, search string, replacement string) string",
			"A text with each occurrence of another replaced. A search between slashes is a pattern.", partial, replace,
		},
	}
}

// mostMatchSteps bounds the length of a pattern times that of its text, which is what a match can cost.
const mostMatchSteps = 1 << 27

// compile returns the pattern that the argument at an index holds, or else the result of the call.
func (c *call) compile(at int, source string, text *value.Value) (*regexp.Regexp, *value.Value) {
	if len(source)*max(len(text.Str), len(source)) > mostMatchSteps {
		return nil, c.unknown()
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, c.reject(at, "a regular expression in RE2's syntax")
	}
	return pattern, nil
}

// searchPattern is compile for regex and regexall.
func (c *call) searchPattern() (*regexp.Regexp, *value.Value) {
	if !c.args[0].Known() {
		return nil, c.unknown()
	}
	pattern, result := c.compile(0, c.str(0), c.args[1])
	if pattern == nil {
		return nil, result
	}
	if names := pattern.SubexpNames()[1:]; slices.Contains(names, "") && slices.Max(names) != "" {
		return nil, c.Fail(c.args[0], "the pattern must not have both named and unnamed groups")
	}
	return pattern, nil
}

// matchKind is the type of a pattern's matches.
func matchKind(pattern *regexp.Regexp) schema.Kind {
	switch {
	case pattern.NumSubexp() == 0:
		return schema.String
	case pattern.SubexpNames()[1] == "":
		return schema.List
	}
	return schema.Map
}

func regex(c *call) *value.Value {
	pattern, result := c.searchPattern()
	switch {
	case pattern == nil:
		return result
	case !c.args[1].Known():
		return c.unknown().Typed(matchKind(pattern))
	}
	bounds := pattern.FindStringSubmatchIndex(c.str(1))
	if bounds == nil {
		return c.failAt("the pattern matches no part of %s", c.args[1].Brief())
	}
	return c.match(pattern, bounds)
}

func regexAll(c *call) *value.Value {
	pattern, result := c.searchPattern()
	switch {
	case pattern == nil:
		return result
	case !c.args[1].Known():
		return described(c.unknown(), listOf(&schema.Property{Kind: matchKind(pattern)}))
	}
	most := mostItems / (1 + pattern.NumSubexp())
	found := pattern.FindAllStringSubmatchIndex(c.str(1), most+1)
	if len(found) > most {
		return c.tooLarge()
	}
	matches := make([]*value.Value, len(found))
	for i, bounds := range found {
		matches[i] = c.match(pattern, bounds)
	}
	return convert.Typed(c.list(matches))
}

// match returns one match. A group that took no part in it is null.
func (c *call) match(pattern *regexp.Regexp, bounds []int) *value.Value {
	groups := make([]*value.Value, len(bounds)/2)
	for i := range groups {
		groups[i] = c.made(value.Of(value.Null))
		if bounds[2*i] >= 0 {
			groups[i] = c.text(c.str(1)[bounds[2*i]:bounds[2*i+1]])
		}
	}
	switch matchKind(pattern) {
	case schema.String:
		return groups[0]
	case schema.List:
		return c.list(groups[1:])
	}
	var named value.MapBuilder
	for i, name := range pattern.SubexpNames()[1:] {
		named.Set(value.Field{Name: name, Key: c.Span(), Value: groups[i+1]})
	}
	return c.made(named.Map())
}

func replace(c *call) *value.Value {
	text, search, replacement := c.args[0], c.str(1), c.str(2)
	switch {
	case !c.args[1].Known():
		return c.unknown()
	case len(search) > 1 && search[0] == '/' && search[len(search)-1] == '/':
		return c.replaceMatches(search[1 : len(search)-1])
	case occurrences(text, search)*c.args[2].Size() > limits.ValueSize:
		return c.tooLarge()
	case text.Known() && search != "" && !c.args[2].Known():
		var pieces []*value.Value
		for part := range strings.SplitSeq(text.Str, search) {
			pieces = append(pieces, c.args[2], value.NewString(part))
		}
		return c.joined(pieces[1:])
	case !c.args[2].Known(), !text.Known() && len(search) != 1:
		// A longer search could lie across the end of a piece.
		return c.unknown()
	}
	return c.piecewise(0, func(piece string) string { return strings.ReplaceAll(piece, search, replacement) })
}

func (c *call) replaceMatches(source string) *value.Value {
	pattern, result := c.compile(1, source, c.args[0])
	switch {
	case pattern == nil:
		return result
	case !allKnown(c.args):
		return c.unknown()
	}
	text, replacement := c.str(0), c.str(2)
	// Each "$" may copy a whole match, and all matches together are no longer than the text.
	matches := len(pattern.FindAllStringIndex(text, mostItems))
	if matches == mostItems {
		matches = len(text) + 1
	}
	if matches*len(replacement)+min(matches, 1)*strings.Count(replacement, "$")*len(text) > limits.ValueSize {
		return c.tooLarge()
	}
	return c.text(pattern.ReplaceAllString(text, replacement))
}
