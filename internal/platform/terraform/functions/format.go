package functions

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"stack-lint/internal/limits"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func formatFunctions() []definition {
	return []definition{
		{
			"format(format string, [values any?...]) string",
			"A text with values put in the places of verbs such as %s and %d.", partial | keepsChoices, format,
		},
		{
			"formatlist(format string, [values any?...]) list(string)",
			"A list of texts, formatted with each item of the lists among the values in turn.", partial, formatList,
		},
	}
}

// A segment is a part of a format: plain text, or a verb.
type segment struct {
	text string
	// verb is as it is written but without its index, "%-5s", and argument counts from 0.
	verb     string
	argument int
	// padding is the greater of the verb's width and its precision.
	padding int
}

var verbPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(%[0#+ -]*([1-9]\d*)?(?:\.(\d*))?)(?:\[([1-9]\d*)\])?([vtbdoxXeEfgGsq])`)
})

// parseFormat takes the first argument apart, and checks it against the number of the others. If it cannot, it returns
// the result of the call.
func (c *call) parseFormat() (segments []segment, result *value.Value) {
	next := 0
	needed := 0
	for rest := c.str(0); rest != ""; {
		if plain, _, _ := strings.Cut(rest, "%"); plain != "" {
			segments = append(segments, segment{text: plain})
			rest = rest[len(plain):]
			continue
		}
		if strings.HasPrefix(rest, "%%") {
			segments = append(segments, segment{text: "%"})
			rest = rest[2:]
			continue
		}
		match := verbPattern().FindStringSubmatch(rest)
		if match == nil {
			return nil, c.Fail(c.args[0], `the format has a "%%" that starts no known verb; write "%%%%" for the sign itself`)
		}
		rest = rest[len(match[0]):]
		if match[4] != "" {
			next = boundedNumber(match[4]) - 1
		}
		padding := max(boundedNumber(match[2]), boundedNumber(match[3]))
		segments = append(segments, segment{verb: match[1] + match[5], argument: next, padding: padding})
		next++
		needed = max(needed, next)
	}
	if given := len(c.args) - 1; given != needed {
		return nil, c.failAt("the format takes %s, but is given %d", value.Count(needed, "value"), given)
	}
	return segments, nil
}

// boundedNumber reads digits, of which there may be none. A number that is too large is the largest of 32 bits.
func boundedNumber(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32)
	return int(n)
}

func format(c *call) *value.Value {
	if !c.args[0].Known() {
		return c.formatPartlyKnown()
	}
	segments, result := c.parseFormat()
	if result != nil {
		return result
	}
	return c.formatted(segments, c.args[1:])
}

// formatPartlyKnown evaluates format("${name}-%d", n). Such unknown parts are names, and are taken to hold no verb,
// unless the verbs that we see do not account for the values.
func (c *call) formatPartlyKnown() *value.Value {
	if !c.args[0].IsTerm(value.Concatenation) {
		return c.unknown()
	}
	var text strings.Builder
	var values []*value.Value
	rest := c.args[1:]
	for _, piece := range c.args[0].Pieces() {
		if !piece.Known() {
			text.WriteString("%s")
			values = append(values, piece)
			continue
		}
		plain := strings.ReplaceAll(piece.Str, "%%", "")
		verbs := strings.Count(plain, "%")
		if verbs > len(rest) || strings.Contains(plain, "[") || !verbsAreWhole(plain) {
			return c.unknown()
		}
		text.WriteString(piece.Str)
		values = append(values, rest[:verbs]...)
		rest = rest[verbs:]
	}
	if len(rest) > 0 {
		return c.unknown()
	}
	whole := *c
	whole.args = append([]*value.Value{value.NewString(text.String()).From(c.args[0])}, values...)
	return format(&whole)
}

func verbsAreWhole(text string) bool {
	for i := range len(text) {
		if text[i] == '%' && !verbPattern().MatchString(text[i:]) {
			return false
		}
	}
	return true
}

// mostPrecision bounds the digits of a number, which take more than linear time to write.
const mostPrecision = 10_000

func (c *call) formatted(segments []segment, values []*value.Value) *value.Value {
	pieces := make([]*value.Value, len(segments))
	size := 0
	for i, s := range segments {
		if s.verb == "" {
			pieces[i] = value.NewString(s.text)
			continue
		}
		v := values[s.argument]
		size += s.padding + v.Size()
		if size > limits.ValueSize || s.padding > mostPrecision && strings.Contains(s.verb, ".") {
			return c.tooLarge()
		}
		pieces[i] = applyVerb(s.verb, v)
		if pieces[i] == nil {
			return c.wrongForVerb(s.verb, v)
		}
	}
	return c.joined(pieces)
}

func (c *call) wrongForVerb(verb string, v *value.Value) *value.Value {
	if c.args[0].Secret {
		return c.Fail(v, "a value does not suit its verb")
	}
	expected := value.Noun(verbKind(verb))
	if verbKind(verb) == schema.Integer {
		expected = "a whole number"
	}
	return c.Want(v, "the value for "+verb, expected)
}

// verbKind is the type that a verb takes.
func verbKind(verb string) schema.Kind {
	switch verb[len(verb)-1] {
	case 'v':
		return schema.Any
	case 't':
		return schema.Boolean
	case 's', 'q':
		return schema.String
	case 'b', 'd', 'o', 'x', 'X':
		return schema.Integer
	}
	return schema.Number
}

// applyVerb returns the text for one value, or nil if the verb does not take it.
func applyVerb(verb string, v *value.Value) *value.Value {
	converted := convert.Scalar(v, verbKind(verb))
	switch {
	case converted == nil:
		return nil
	case verb == "%s" && !v.Missing():
		return converted
	case v.Known():
		text, err := stdlib.Format(cty.StringVal(verb), toCty(v))
		if err != nil {
			return nil
		}
		return value.NewString(text.AsString())
	case verb == "%#v", verb == "%v" && (v.Shape() == schema.List || v.Shape() == schema.Map):
		return value.Concat(jsonPieces(v))
	case verb == "%q":
		return value.Concat(jsonPieces(converted))
	case verb == "%v", (verb == "%d" || verb == "%t") && v.Shape() != schema.String:
		// These write a value as a template does.
		return convert.Scalar(v, schema.String)
	case strings.Contains(verb, "."):
		return value.NewCall(schema.String, "format "+verb, v)
	}
	return value.NewEncoding("format "+verb, v)
}

func formatList(c *call) *value.Value {
	values := c.args[1:]
	count := -1
	undecided := !c.args[0].Known() && !c.args[0].IsTerm(value.Concatenation)
	for _, v := range values {
		switch {
		case v.Kind == value.Unknown && v.MayBe(schema.List), isUnsettled(v):
			undecided = true
		case v.Kind == value.List && count >= 0 && len(v.Items) != count:
			return c.Fail(v, "the lists must be of one length, but have %d and %d items", count, len(v.Items))
		case v.Kind == value.List:
			count = len(v.Items)
		}
	}
	if undecided {
		return c.unknown()
	}
	if count < 0 {
		count = 1
	}
	texts := make([]*value.Value, count)
	size := 0
	for i := range texts {
		texts[i] = format(c.row(i))
		size += texts[i].Weight()
		switch {
		case texts[i].Kind == value.Failed:
			return texts[i]
		case size > limits.ValueSize:
			return c.tooLarge()
		}
	}
	return c.list(texts)
}

// row returns the call of format for one item of formatlist, so that the item is blamed only on what went into it.
func (c *call) row(i int) *call {
	args := make([]*value.Value, len(c.args))
	for at, arg := range c.args {
		args[at] = arg
		if arg.Kind == value.List {
			args[at] = arg.Index(i)
		}
	}
	inner := *c.Call
	inner.Args = value.NewList(args...)
	single := *c.builtin
	single.name = "format"
	single.result = c.result.Element
	return &call{Call: &inner, builtin: &single, args: args, scope: c.scope}
}
