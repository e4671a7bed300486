package functions

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"math/big"
	"slices"
	"strings"

	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	ctyfunction "github.com/zclconf/go-cty/cty/function"

	"stack-lint/internal/limits"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// dataFunctions read and write notations for structured data.
func dataFunctions() []definition {
	return []definition{
		{
			"csvdecode(text string) list",
			"The rows of a CSV text, as maps by the names in its first row.", knownOnly, csvDecode,
		},
		{"jsondecode(text string) any", "The value that a JSON text stands for.", knownOnly, jsonDecode},
		{"jsonencode(value any?) string", "A value as JSON, with sorted keys.", partial | keepsChoices, jsonEncode},
		{"yamldecode(text string) any", "The value that a YAML document stands for.", knownOnly, yamlDecode},
		{"yamlencode(value any?) string", "A value as YAML, with sorted keys.", oneToOne, yamlEncode},
	}
}

func jsonEncode(c *call) *value.Value {
	if c.args[0].Weight() > limits.ValueSize {
		return c.tooLarge()
	}
	return c.joined(jsonPieces(c.args[0]))
}

// jsonPieces writes a value as JSON, with an unknown piece for each of its unknown parts.
func jsonPieces(v *value.Value) []*value.Value {
	var w jsonWriter
	w.write(v)
	return append(w.pieces, value.NewString(w.text.String()))
}

type jsonWriter struct {
	pieces []*value.Value
	// text is what has been written since the last piece.
	text strings.Builder
}

func (w *jsonWriter) hole(unknown *value.Value) {
	w.pieces = append(w.pieces, value.NewString(w.text.String()), unknown)
	w.text.Reset()
}

func (w *jsonWriter) write(v *value.Value) {
	switch {
	case v.Kind == value.String, v.IsTerm(value.Concatenation), v.IsTerm(value.ID):
		w.writeText(v)
	case v.Opaque(), isUnsettled(v):
		w.hole(value.NewEncoding("jsonencode", v))
	case v.Kind == value.List:
		w.text.WriteByte('[')
		for i, item := range v.Items {
			w.separate(i)
			w.write(item)
		}
		w.text.WriteByte(']')
	case v.Kind == value.Map:
		w.text.WriteByte('{')
		for i, field := range slices.SortedFunc(slices.Values(v.Fields), value.ByName) {
			w.separate(i)
			w.text.WriteString(`"` + jsonEscaped(field.Name) + `":`)
			w.write(field.Value)
		}
		w.text.WriteByte('}')
	case v.Missing():
		w.text.WriteString("null")
	default:
		w.text.WriteString(convert.Text(v))
	}
}

func (w *jsonWriter) separate(i int) {
	if i > 0 {
		w.text.WriteByte(',')
	}
}

func (w *jsonWriter) writeText(v *value.Value) {
	w.text.WriteByte('"')
	for _, piece := range v.Pieces() {
		switch {
		case piece.Known():
			w.text.WriteString(jsonEscaped(piece.Str))
		case piece.IsTerm(value.ID):
			w.hole(piece)
		default:
			w.hole(value.NewEncoding("jsonescape", piece.Typed(schema.String)))
		}
	}
	w.text.WriteByte('"')
}

func jsonEscaped(text string) string {
	quoted, _ := json.Marshal(text) // Any string can be written.
	return string(quoted[1 : len(quoted)-1])
}

func jsonDecode(c *call) *value.Value {
	text := c.str(0)
	switch {
	case !json.Valid([]byte(text)):
		return c.invalidData("JSON")
	case hasEndlessNumber(text):
		return c.unknown()
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var data any
	if err := decoder.Decode(&data); err != nil {
		return c.invalidData("JSON")
	}
	return c.placed(c.fromCty(jsonToCty(data)))
}

// hasEndlessNumber reports whether a text has more digits in a row than can be read in good time.
func hasEndlessNumber(text string) bool {
	run := 0
	for i := 0; i < len(text) && run <= mostDigits; i++ {
		run++
		if text[i] < '0' || text[i] > '9' {
			run = 0
		}
	}
	return run > mostDigits
}

func jsonToCty(data any) cty.Value {
	switch data := data.(type) {
	case bool:
		return cty.BoolVal(data)
	case string:
		return cty.StringVal(data)
	case json.Number:
		number, err := cty.ParseNumberVal(string(data))
		if err != nil {
			return cty.NumberVal(new(big.Float).SetInf(data[0] == '-'))
		}
		return number
	case []any:
		items := make([]cty.Value, len(data))
		for i, item := range data {
			items[i] = jsonToCty(item)
		}
		return cty.TupleVal(items)
	case map[string]any:
		attributes := make(map[string]cty.Value, len(data))
		for name, attribute := range data {
			attributes[name] = jsonToCty(attribute)
		}
		return cty.ObjectVal(attributes)
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// invalidData reports a text that cannot be read, and names a mark at its start, which no editor shows.
func (c *call) invalidData(notation string) *value.Value {
	if strings.HasPrefix(c.str(0), "\ufeff") {
		return c.failAt("the text starts with a byte order mark, which is not valid %s", notation)
	}
	return c.failAt("the text is not valid %s", notation)
}

func yamlDecode(c *call) *value.Value {
	// The library sets no bound on how deeply a text nests, nor on what its aliases come to.
	doc := syntax.Parse(source.NewFile("", c.str(0)), syntax.Verbatim)
	if slices.ContainsFunc(doc.Problems, func(p syntax.Problem) bool { return p.Kind == syntax.OverLimit }) {
		return c.tooLarge()
	}
	if hasEndlessNumber(c.str(0)) {
		return c.unknown()
	}
	// The library's own function reads the text twice. Being a function makes an error of its panic for ".nan".
	read := ctyfunction.New(&ctyfunction.Spec{
		Params: []ctyfunction.Parameter{{Type: cty.String}},
		Type:   ctyfunction.StaticReturnType(cty.DynamicPseudoType),
		Impl: func(args []cty.Value, t cty.Type) (cty.Value, error) {
			return ctyyaml.Standard.Unmarshal([]byte(args[0].AsString()), t)
		},
	})
	data := c.library(read)
	if data == nil {
		return c.invalidData("YAML")
	}
	return c.placed(data)
}

// placed gives the parts of data that was decoded straight from a file their places in that file, so that a finding
// is shown on the line of the entry.
func (c *call) placed(data *value.Value) *value.Value {
	text := c.args[0]
	if file := text.Span.File; file == nil || file.Text != text.Str || data.Opaque() {
		return data
	}
	root := syntax.Parse(text.Span.File, syntax.Verbatim).Root
	if root == nil {
		return data
	}
	return text.Part(placedAt(data, root)).Via(value.Hop{Span: c.Span()})
}

func placedAt(v *value.Value, n *syntax.Node) *value.Value {
	placed := &value.Value{Kind: v.Kind, Bool: v.Bool, Int: v.Int, Float: v.Float, Str: v.Str}
	switch {
	case v.Kind == value.List && len(v.Items) == len(n.Items):
		items := make([]*value.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = placedAt(item, n.Items[i])
		}
		placed = value.NewList(items...)
	case v.Kind == value.Map && n.Kind == syntax.Map:
		written := make(map[string]syntax.Pair, len(n.Pairs))
		for _, pair := range n.Pairs {
			written[pair.Name] = pair
		}
		fields := slices.Clone(v.Fields)
		for i, field := range fields {
			if pair, ok := written[field.Name]; ok {
				fields[i].Key = pair.Key
				fields[i].Value = placedAt(field.Value, pair.Value)
			}
		}
		placed = value.NewMap(fields...)
	case !v.Scalar() && !v.Missing():
		return v
	}
	return placed.At(n.Span)
}

func yamlEncode(c *call) *value.Value {
	if c.args[0].Weight() > limits.ValueSize {
		return c.tooLarge()
	}
	if result := c.library(ctyyaml.YAMLEncodeFunc); result != nil {
		return result
	}
	return c.Fail(c.args[0], "the value cannot be written as YAML")
}

func csvDecode(c *call) *value.Value {
	reader := csv.NewReader(strings.NewReader(c.str(0)))
	names, err := reader.Read()
	if err != nil {
		return c.failAt("the text must start with a row of names")
	}
	if len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names) {
		return c.failAt("two columns have the same name")
	}
	var rows []*value.Value
	for (len(rows)+1)*(len(names)+1) <= mostItems {
		cells, err := reader.Read()
		if err == io.EOF {
			return convert.Typed(c.list(rows))
		}
		if err != nil {
			return c.failAt("row %d is not valid CSV, or has not as many cells as the first", len(rows)+2)
		}
		fields := make([]value.Field, len(cells))
		for i, cell := range cells {
			fields[i] = value.Field{Name: names[i], Key: c.Span(), Value: c.text(cell)}
		}
		rows = append(rows, c.made(value.NewMap(fields...)))
	}
	return c.tooLarge()
}
