package program

import (
	"crypto/sha1"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"stack-lint/internal/model"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func functions() map[string]*model.Function {
	pair := func(usage, doc string, evaluate func(*model.Call) *value.Value) *model.Function {
		return &model.Function{Usage: usage, Doc: doc, Takes: isList, Min: 2, Max: 2, Eval: evaluate}
	}
	single := func(usage, doc string, evaluate func(*model.Call) *value.Value) *model.Function {
		return &model.Function{Usage: usage, Doc: doc, Calls: true, Eval: evaluate}
	}
	ofFile := func(doc string, evaluate func(*model.Call) *value.Value) *model.Function {
		return &model.Function{Usage: "path", Doc: doc, Calls: true, Names: []model.NameKind{model.FileName},
			Eval: evaluate}
	}
	return map[string]*model.Function{
		"fn::invoke": {
			Usage: "{function, arguments, options, return}", Doc: "Calls a function of a package.",
			Takes: isMap, Required: []string{"function"}, Optional: []string{"arguments", "options", "return"},
		},
		"fn::join":           pair("[delimiter, list]", "Joins a list of strings.", join),
		"fn::split":          pair("[delimiter, text]", "Splits a string into a list.", split),
		"fn::select":         pair("[index, list]", "Gives one item of a list, counted from 0.", selectItem),
		"fn::stackReference": pair("[stack, output]", "Reads an output of another stack. It is deprecated.", stackOutput),

		"fn::toJSON":     single("value", "Writes a value as compact JSON with sorted keys.", toJSON),
		"fn::toBase64":   single("text", "Encodes a string in Base64.", encoding(toBase64)),
		"fn::fromBase64": single("text", "Decodes a string from Base64.", fromBase64),
		"fn::sha1": single("text",
			"Gives the SHA-1 digest of a string, in hexadecimal.", encoding(sha1Hex)),
		"fn::length": single("value",
			"Counts the items of a list or a map, or the characters of a string.", length),
		"fn::singleOrNone":       single("list", "Gives the only item of a list, or null if it is empty.", singleOrNone),
		"fn::secret":             single("value", "Makes a value secret, so that the state has it encrypted.", secret),
		"fn::unsecret":           single("value", "Makes a secret a plain value.", unsecret),
		"fn::pulumiResourceName": single("${resource}", "Gives the name in a resource's URN.", resourceName),
		"fn::pulumiResourceType": single("${resource}", "Gives the full token of a resource's type.", resourceType),

		"fn::readFile":         ofFile("Gives the text of a file.", readFile(func(text string) string { return text })),
		"fn::filebase64":       ofFile("Gives the content of a file in Base64.", readFile(toBase64)),
		"fn::filebase64sha256": ofFile("Gives the SHA-256 digest of a file, in Base64.", readFile(sha256Base64)),

		"fn::stringAsset":   single("text", "Makes an asset of a string.", stringAsset),
		"fn::fileAsset":     ofFile("Makes an asset of a file.", fileAsset),
		"fn::remoteAsset":   single("url", "Makes an asset of what a URL gives.", remote(assetKey)),
		"fn::fileArchive":   ofFile("Makes an archive of a folder, or of a zip or tar file.", fileArchive),
		"fn::remoteArchive": single("url", "Makes an archive of what a URL gives.", remote(archiveKey)),
		"fn::assetArchive": {
			Usage: "{path: asset or archive, ...}", Doc: "Makes an archive of assets and other archives.",
			Takes: isMap, Open: true, Eval: assetArchive,
		},
	}
}

// computedKeys evaluates a map with "${...}" in a key. Its Items are the keys and the values in turn.
var computedKeys = &model.Function{Lazy: true, Eval: func(c *model.Call) *value.Value {
	var entries value.MapBuilder
	var parts []*value.Value
	known := true
	for pair := range slices.Chunk(c.Expr.Items, 2) {
		key := c.Eval(pair[0], model.Reached)
		v := c.Eval(pair[1], model.Reached)
		switch {
		case key.Kind == value.Failed:
			return key
		case !key.MayBe(schema.String):
			return c.Want(key, "a key", "a string")
		}
		known = known && key.Known()
		parts = append(parts, key, v)
		entries.Set(value.Field{Key: pair[0].Node.Span, Value: v}.Named(key))
	}
	c.Args = value.NewList(parts...)
	if !known {
		return c.Unknown(schema.Map)
	}
	return c.Result(entries.Map())
}}

func join(c *model.Call) *value.Value {
	delimiter := c.Args.Index(0)
	list := c.Args.Index(1)
	if delimiter.Kind == value.Null {
		delimiter = value.NewString("")
	}
	switch {
	case !delimiter.MayBe(schema.String):
		return c.Want(delimiter, "the delimiter", "a string")
	case !list.MayBe(schema.List):
		return c.Want(list, "the second argument", "a list")
	case list.Opaque():
		return c.Unknown(schema.String)
	}
	var pieces []*value.Value
	for i, item := range list.Parts() {
		if !item.MayBe(schema.String) {
			return c.Want(item, "each item", "a string")
		}
		if i > 0 {
			pieces = append(pieces, delimiter)
		}
		pieces = append(pieces, item)
	}
	if !canAfford(c, len(list.Items)*delimiter.Size()) {
		return value.Of(value.Failed)
	}
	return c.Result(concat(pieces))
}

// canAfford charges the stack for a result that may be far larger than the arguments, before it is made.
func canAfford(c *model.Call, bytes int) bool {
	return eval.FrameOf(c.Scope).Stack().Spend(bytes, c.Span())
}

func split(c *model.Call) *value.Value {
	delimiter := c.Args.Index(0)
	text := c.Args.Index(1)
	const itemCost = 256
	switch {
	case !delimiter.MayBe(schema.String):
		return c.Want(delimiter, "the delimiter", "a string")
	case !text.MayBe(schema.String):
		return c.Want(text, "the second argument", "a string")
	case !c.Args.Known():
		return c.Unknown(schema.List)
	case !canAfford(c, itemCost*strings.Count(text.Str, delimiter.Str)):
		return value.Of(value.Failed)
	}
	var items []*value.Value
	for piece := range strings.SplitSeq(text.Str, delimiter.Str) {
		items = append(items, c.Result(value.NewString(piece)))
	}
	return c.Result(value.NewList(items...))
}

func selectItem(c *model.Call) *value.Value {
	index := c.Args.Index(0)
	list := c.Args.Index(1)
	if index.Kind == value.Float && Scalar(index, schema.Integer) != nil {
		index = Scalar(index, schema.Integer).From(index)
	}
	switch {
	case !index.MayBe(schema.Integer) && !index.MayBe(schema.Number) || index.Kind == value.Float:
		return c.Want(index, "the index", "an integer")
	case !list.MayBe(schema.List):
		return c.Want(list, "the second argument", "a list")
	case index.Int < 0:
		return c.Fail(index, "the index must not be negative")
	case index.Opaque() || list.Opaque():
		return list.Select(index).Via(value.Hop{Span: c.Span(), Because: index})
	case index.Int >= int64(len(list.Items)):
		return c.Fail(index, "the list has %s, so the index is too large", value.Count(len(list.Items), "item"))
	}
	return list.Index(int(index.Int)).Via(value.Hop{Span: c.Span(), Because: index})
}

func stackOutput(c *model.Call) *value.Value { return c.Unknown(schema.Any) }

func toJSON(c *model.Call) *value.Value {
	var pieces []*value.Value
	var text strings.Builder
	writeScalar := func(data any) {
		encoded, _ := json.Marshal(data) // Only NaN and the infinities fail, and those are left out.
		text.Write(encoded)
	}
	var write func(v *value.Value)
	write = func(v *value.Value) {
		switch v.Kind {
		case value.Unknown:
			pieces = append(pieces, value.NewString(text.String()), value.NewEncoding("json", v))
			text.Reset()
		case value.List:
			text.WriteByte('[')
			for i, item := range v.Items {
				text.WriteString(separator(i))
				write(item)
			}
			text.WriteByte(']')
		case value.Map:
			text.WriteByte('{')
			for i, field := range slices.SortedFunc(slices.Values(v.Fields), value.ByName) {
				text.WriteString(separator(i))
				writeScalar(field.Name)
				text.WriteByte(':')
				write(field.Value)
			}
			text.WriteByte('}')
		default:
			writeScalar(v.Plain())
		}
	}
	write(c.Args)
	return c.Result(value.Concat(append(pieces, value.NewString(text.String()))))
}

// separator is what stands before an item of a JSON list or object.
func separator(index int) string {
	if index == 0 {
		return ""
	}
	return ","
}

// encoding makes a function of one string that gives each its own result.
func encoding(encode func(string) string) func(*model.Call) *value.Value {
	return func(c *model.Call) *value.Value {
		switch {
		case !c.Args.MayBe(schema.String):
			return c.Want(c.Args, "the argument", "a string")
		case c.Args.Opaque():
			return c.Result(value.NewEncoding(c.Expr.Name, c.Args))
		}
		return c.Result(value.NewString(encode(c.Args.Str)))
	}
}

func toBase64(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func sha1Hex(text string) string {
	sum := sha1.Sum([]byte(text))
	return hex.EncodeToString(sum[:])
}

func fromBase64(c *model.Call) *value.Value {
	decoded, err := base64.StdEncoding.DecodeString(c.Args.Str)
	switch {
	case err != nil:
		return c.Fail(c.Args, "the text is not in Base64")
	case !utf8.Valid(decoded):
		return c.Fail(c.Args, "the decoded bytes are not text in UTF-8")
	}
	return encoding(func(string) string { return string(decoded) })(c)
}

func length(c *model.Call) *value.Value {
	v := c.Args
	switch {
	case !v.MayBe(schema.String) && !v.MayBe(schema.List) && !v.MayBe(schema.Map):
		return c.Want(v, "the argument", "a list, a map or a string")
	case v.Opaque() || utf8.RuneCountInString(v.Str) < len(v.Str):
		// Pulumi counts what a reader would take for one character, which may be several.
		return c.Unknown(schema.Integer)
	}
	count := len(v.Items) + len(v.Fields) + len(v.Str) - strings.Count(v.Str, "\r\n")
	return c.Result(value.NewInt(int64(count)))
}

func singleOrNone(c *model.Call) *value.Value {
	switch list := c.Args; {
	case !list.MayBe(schema.List):
		return c.Want(list, "the argument", "a list")
	case list.Opaque():
		return c.Unknown(schema.Any)
	case len(list.Items) > 1:
		return c.Fail(list, "the list must have at most one item, but has %d", len(list.Items))
	case len(list.Items) == 1:
		return list.Index(0)
	}
	return c.Result(value.Of(value.Null))
}

func secret(c *model.Call) *value.Value {
	eval.FrameOf(c.Scope).Stack().KeepSecret(c.Args)
	return c.Args.Hidden()
}

// unsecret changes nothing: what was once a secret is still not printed.
func unsecret(c *model.Call) *value.Value { return c.Args }

func resourceName(c *model.Call) *value.Value {
	return ofResource(c, func(r *eval.Resource) string { return DefinitionOf(r.Definition).Name.Str })
}

func resourceType(c *model.Call) *value.Value {
	return ofResource(c, func(r *eval.Resource) string { return r.Resolution().Type })
}

func ofResource(c *model.Call, text func(*eval.Resource) string) *value.Value {
	r := Referent(eval.FrameOf(c.Scope).Stack(), c.Args)
	switch {
	case r != nil:
		return c.Result(value.NewString(text(r)))
	case c.Args.MayBe(schema.Any):
		return c.Unknown(schema.String)
	}
	return c.Want(c.Args, "the argument", "a resource")
}
