package function

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/value"
	"stack-lint/schema"
)

// digests lists the algorithms of Python's hashlib. One without a constructor gives an unknown result.
var digests = map[string]func() hash.Hash{
	"md5": md5.New, "sha1": sha1.New, "sha224": sha256.New224, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New,
	"sha512_224": sha512.New512_224, "sha512_256": sha512.New512_256, "sha3_224": nil, "sha3_256": nil, "sha3_384": nil, "sha3_512": nil,
	"blake2b": nil, "blake2s": nil, "sm3": nil, "ripemd160": nil, "md5-sha1": nil, "md4": nil, "whirlpool": nil,
}

// Digest hashes a text.
var Digest = &model.Function{
	Doc: "The hash of a text, in hexadecimal.", Usage: "[algorithm, text]",
	Eval: func(c *model.Call) *value.Value {
		if c.Args.Opaque() {
			return c.Unknown(schema.String)
		}
		if len(c.Args.Items) != 2 {
			return c.Fail(c.Args, "it takes a list of an algorithm and a text")
		}
		for _, arg := range c.Args.Parts() {
			if !arg.MayBe(schema.String) {
				return c.Want(arg, "each item", "a string")
			}
		}
		algorithm, text := c.Args.Index(0), c.Args.Index(1)
		constructor, exists := digests[strings.ToLower(algorithm.Str)]
		if !exists && algorithm.Known() {
			return c.Fail(algorithm, "there is no algorithm %s; use md5, sha1, sha256 or sha512", algorithm.Brief())
		}
		if constructor == nil || text.Opaque() {
			return c.Result(value.NewEncoding("digest", algorithm, text))
		}
		encoded, err := charmap.ISO8859_1.NewEncoder().String(text.Str)
		if err != nil {
			return c.Fail(text, "the text must hold only Latin-1 characters")
		}
		digest := constructor()
		digest.Write([]byte(encoded))
		return c.Result(value.NewString(hex.EncodeToString(digest.Sum(nil))))
	},
}

var urlParts = []string{"scheme", "username", "password", "host", "port", "path", "query", "fragment"}

// MakeURL builds a URL.
var MakeURL = &model.Function{
	Doc: "A URL built from its parts, each quoted as it must be.", Usage: "{scheme: https, host: name, port: 443, path: /, query: {key: value}}",
	Takes: Map, Optional: urlParts, Unparsed: true,
	Eval: func(c *model.Call) *value.Value {
		for _, name := range urlParts {
			part := c.Args.Get(name)
			if part == nil {
				continue
			}
			fail := c.Refuse
			if part.Travelled() {
				fail = c.Fail
			}
			if problem := urlPartFault(name, part); problem != "" {
				return fail(part, "%s must %s", name, problem)
			}
			// Heat checks nothing after the query.
			if name == "query" {
				break
			}
		}
		return Concat(c, urlPieces(c.Args))
	},
}

func urlPartFault(name string, part *value.Value) string {
	switch name {
	case "query":
		if !part.MayBe(schema.Map) {
			return "be a map, not " + part.Describe()
		}
	case "port":
		if port := Integer(part); port == nil || port.Known() && (port.Int < 1 || port.Int > 65535) {
			return "be an integer from 1 to 65535, not " + part.Describe()
		}
	default:
		if !part.MayBe(schema.String) {
			return "be a string, not " + part.Describe()
		}
		if name == "scheme" && strings.Contains(part.Str, ":") {
			return "not hold a colon"
		}
	}
	return ""
}

func urlPieces(args *value.Value) []*value.Value {
	var pieces []*value.Value
	text := func(s string) { pieces = append(pieces, value.NewString(s)) }
	given := func(name string) bool { return !args.Get(name).Empty() }
	quote := func(v *value.Value, safe string) {
		switch {
		case v.Missing():
		case v.Known():
			text(percentEncode(v.Text(), safe))
		default:
			pieces = append(pieces, value.NewEncoding("quote", v))
		}
	}
	part := func(before, name, safe string) {
		if given(name) {
			text(before)
			quote(args.Get(name), safe)
		}
	}
	if part("", "scheme", "+"); given("scheme") {
		text(":")
	}
	located := slices.ContainsFunc(urlParts[:5], given)
	if located {
		text("//")
	}
	part("", "username", "")
	if part(":", "password", ""); given("username") || given("password") {
		text("@")
	}
	if host := args.Get("host"); host.Is(value.String) && strings.Contains(host.Str, ":") {
		text("[" + percentEncode(strings.Trim(host.Str, "[]"), ":") + "]")
	} else {
		quote(host, "")
	}
	part(":", "port", "")
	if path := args.Get("path"); located && given("path") && !strings.HasPrefix(path.Pieces()[0].Str, "/") {
		text("/")
	}
	quote(args.Get("path"), "/")
	if query := args.Get("query"); query.Opaque() {
		part("?", "query", "")
	} else if query != nil {
		for i, field := range query.Fields {
			text([...]string{"?", "&"}[min(i, 1)] + percentEncode(field.Name, "/ ") + "=")
			quote(field.Value, "/ ")
		}
	}
	part("#", "fragment", "/")
	return pieces
}

// percentEncode quotes all but the safe bytes. A safe space becomes "+".
func percentEncode(s, safe string) string {
	var out strings.Builder
	for _, b := range []byte(s) {
		switch letter := b | 0x20; {
		case b == ' ' && strings.Contains(safe, " "):
			out.WriteByte('+')
		case 'a' <= letter && letter <= 'z' || '0' <= b && b <= '9' || strings.IndexByte("_.-~"+safe, b) >= 0:
			out.WriteByte(b)
		default:
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
