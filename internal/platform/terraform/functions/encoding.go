package functions

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"stack-lint/internal/limits"
	"stack-lint/internal/value"
)

func encodingFunctions() []definition {
	return []definition{
		{
			"base64decode(encoded string) string",
			"The UTF-8 text that Base64 stands for.", partial | oneToOne, base64Decode,
		},
		{"base64encode(text string) string", "A text in Base64.", oneToOne, base64Encode},
		{"base64gunzip(encoded string) string", "The text that base64gzip was given. OpenTofu only.", knownOnly, gunzip},
		{"base64gzip(text string) string", "A text, compressed with gzip and written in Base64.", oneToOne, gzipText},
		{
			"textdecodebase64(encoded string, encoding string) string",
			"The text that Base64 stands for in a character encoding.", knownOnly, decodeText,
		},
		{
			"textencodebase64(text string, encoding string) string",
			"A text in a character encoding, written in Base64.", oneToOne, encodeText,
		},
		{
			"urldecode(encoded string) string",
			"A text with the escapes of a URL undone. OpenTofu only.", knownOnly, urlDecode,
		},
		{"urlencode(text string) string", "A text, escaped for the query of a URL.", partial | oneToOne, urlEncode},
	}
}

func (c *call) base64(data []byte) *value.Value {
	if base64.StdEncoding.EncodedLen(len(data)) > limits.ValueSize {
		return c.tooLarge()
	}
	return c.text(base64.StdEncoding.EncodeToString(data))
}

func base64Encode(c *call) *value.Value { return c.base64([]byte(c.str(0))) }

func base64Decode(c *call) *value.Value {
	encoded := c.args[0]
	switch {
	case encoded.IsTerm(value.Call) && encoded.Term.Name == "base64encode":
		return c.passed(encoded.Part(encoded.Term.Args[0]), nil)
	case !encoded.Known():
		return c.unknown()
	}
	data, err := base64.StdEncoding.DecodeString(encoded.Str)
	switch {
	case err != nil:
		return c.reject(0, "Base64")
	case !utf8.Valid(data):
		return c.Fail(encoded, "what the Base64 stands for is not UTF-8 text")
	}
	return c.text(string(data))
}

func gzipText(c *call) *value.Value {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	// Writing to memory cannot fail. The flush adds a few bytes, which Terraform's result has too.
	_, _ = io.WriteString(writer, c.str(0))
	_ = writer.Flush()
	_ = writer.Close()
	return c.base64(packed.Bytes())
}

func gunzip(c *call) *value.Value {
	const expected = "gzip's output in Base64"
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(c.str(0))))
	if err != nil {
		return c.reject(0, expected)
	}
	data, err := io.ReadAll(io.LimitReader(reader, limits.ValueSize))
	if err != nil {
		return c.reject(0, expected)
	}
	return c.text(string(data))
}

const encodingName = `the IANA name of an encoding, such as "UTF-16LE"`

// characterEncoding returns the one that the second argument names, or nil.
func (c *call) characterEncoding() encoding.Encoding {
	found, err := ianaindex.IANA.Encoding(c.str(1))
	if err != nil {
		return nil
	}
	return found
}

func encodeText(c *call) *value.Value {
	characters := c.characterEncoding()
	if characters == nil {
		return c.reject(1, encodingName)
	}
	data, err := characters.NewEncoder().Bytes([]byte(c.str(0)))
	if err != nil {
		return c.failAt("the text has characters that the encoding lacks")
	}
	return c.base64(data)
}

func decodeText(c *call) *value.Value {
	characters := c.characterEncoding()
	if characters == nil {
		return c.reject(1, encodingName)
	}
	data, err := base64.StdEncoding.DecodeString(c.str(0))
	if err != nil {
		return c.reject(0, "Base64")
	}
	text, err := characters.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return c.failAt("what the Base64 stands for is not text in that encoding")
	}
	return c.text(string(text))
}

func urlEncode(c *call) *value.Value { return c.piecewise(0, url.QueryEscape) }

func urlDecode(c *call) *value.Value {
	text, err := url.QueryUnescape(c.str(0))
	if err != nil {
		return c.reject(0, `a text in which each "%" starts an escape`)
	}
	return c.text(text)
}
