package cli

import (
	"bytes"
	"strconv"
	"strings"
)

// A jsonStream writes what writeJSONDocument would, but part by part. The plan of a large group is a hundred megabytes
// of JSON, which would take several times that to encode as a whole.
type jsonStream struct {
	w *bytes.Buffer
	// indent is that of the next part, and isEmpty is set until the innermost list or object has one.
	indent  string
	isEmpty bool
}

// jsonIndents is more than the deepest indentation of any document.
const jsonIndents = "                                "

// open starts a list or an object with its bracket, and close ends it with the other.
func (j *jsonStream) open(bracket byte) {
	j.w.WriteByte(bracket)
	j.indent = jsonIndents[:len(j.indent)+2]
	j.isEmpty = true
}

func (j *jsonStream) close(bracket byte) {
	j.indent = j.indent[2:]
	if !j.isEmpty {
		j.w.WriteByte('\n')
		j.w.WriteString(j.indent)
	}
	j.w.WriteByte(bracket)
	j.isEmpty = false
}

// next starts an item of a list.
func (j *jsonStream) next() {
	if !j.isEmpty {
		j.w.WriteByte(',')
	}
	j.w.WriteByte('\n')
	j.w.WriteString(j.indent)
	j.isEmpty = false
}

// key starts an entry of an object. Its name must need no escape.
func (j *jsonStream) key(name string) {
	j.next()
	j.w.WriteByte('"')
	j.w.WriteString(name)
	j.w.WriteString(`": `)
}

// value writes an entry whose value is encoded as a whole.
func (j *jsonStream) value(name string, v any) {
	j.key(name)
	var encoded bytes.Buffer
	writeJSONDocument(&encoded, v)
	j.w.WriteString(strings.ReplaceAll(strings.TrimSuffix(encoded.String(), "\n"), "\n", "\n"+j.indent))
}

func (j *jsonStream) number(name string, n int) {
	j.key(name)
	j.w.Write(strconv.AppendInt(j.w.AvailableBuffer(), int64(n), 10))
}

func (j *jsonStream) boolean(name string, b bool) {
	j.key(name)
	j.w.WriteString(strconv.FormatBool(b))
}

func (j *jsonStream) text(name, text string) {
	isUnusual := func(r rune) bool { return r < ' ' || r > '~' || r == '\\' || r == '#' }
	if strings.ContainsFunc(text, isUnusual) {
		j.value(name, text)
		return
	}
	j.key(name)
	j.w.WriteByte('"')
	for {
		before, after, found := strings.Cut(text, `"`)
		j.w.WriteString(before)
		if !found {
			break
		}
		j.w.WriteString(`\"`)
		text = after
	}
	j.w.WriteByte('"')
}

// textIfAny and flag leave out an entry that is empty or false.
func (j *jsonStream) textIfAny(name, text string) {
	if text != "" {
		j.text(name, text)
	}
}

func (j *jsonStream) flag(name string, isSet bool) {
	if isSet {
		j.boolean(name, true)
	}
}

// writeObjects writes an entry that is a list of objects, each with the entries that a function writes.
func writeObjects[T any](j *jsonStream, name string, items []T, entries func(*T)) {
	j.key(name)
	j.open('[')
	for i := range items {
		j.next()
		j.open('{')
		entries(&items[i])
		j.close('}')
	}
	j.close(']')
}
