package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"stack-lint/schema"
)

// describeType is the text format of "schema show".
func describeType(t *schema.Type) []byte {
	var w bytes.Buffer
	for _, line := range []string{t.Name, support(t.Support), t.Description, t.DocURL} {
		if line != "" {
			fmt.Fprintln(&w, inert(line))
		}
	}
	table := tabwriter.NewWriter(&w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nPROPERTY\tTYPE\tA CHANGE\tNOTES\n")
	describeFields(table, t, t.Properties, nil, nil)
	fmt.Fprint(table, "\nATTRIBUTE\tTYPE\tNOTES\n")
	for _, name := range slices.Sorted(maps.Keys(t.Attributes)) {
		attribute := t.Attributes[name]
		fmt.Fprintf(table, "%s\t%s\t%s\n", inert(name), attribute.Kind, inert(support(attribute.Support)))
	}
	_ = table.Flush() // a buffer takes every write
	var trimmed []byte
	for line := range bytes.Lines(w.Bytes()) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \n")...), '\n')
	}
	return trimmed
}

// describeFields writes a row for each field at any depth. above holds the enclosing properties, as a schema may contain itself.
func describeFields(w io.Writer, t *schema.Type, p *schema.Property, path schema.Path, above []*schema.Property) {
	if p == nil || slices.Contains(above, p) {
		return
	}
	above = append(slices.Clip(above), p)
	depth := len(slices.DeleteFunc(slices.Clone(path), func(step string) bool { return step == "*" }))
	for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
		field, at := p.Fields[name], append(slices.Clip(path), name)
		kind := field.Kind.String()
		notes := propertyNotes(field)
		if field.Element != nil {
			kind += " of " + field.Element.Kind.String()
			notes = append(notes, propertyNotes(field.Element)...)
		}
		if slices.Contains(p.Required, name) {
			notes = slices.Insert(notes, 0, "required")
		}
		effect := [...]string{"in place", "rebuilds", "may replace", "replaces", "forbidden"}[t.EffectOf(at)]
		fmt.Fprintf(w, "%s%s\t%s\t%s\t%s\n", strings.Repeat("  ", depth), inert(name), kind, effect, inert(strings.Join(notes, "; ")))
		describeFields(w, t, field, at, above)
	}
	describeFields(w, t, p.Element, append(slices.Clip(path), "*"), above)
}

func propertyNotes(p *schema.Property) []string {
	notes := []string{support(p.Support)}
	note := func(applies bool, label, text string) {
		if applies {
			notes = append(notes, label+text)
		}
	}
	note(p.Default != nil, "default ", plain(p.Default))
	for _, c := range p.Constraints {
		note(c.Allowed != nil, "one of ", strings.Join(each(c.Allowed, plain), ", "))
		note(c.Pattern != "", "matches ", c.Pattern)
		note(c.Range != nil, "", bounds(c.Range))
		note(c.Length != nil, "length ", bounds(c.Length))
		note(c.Unique, "no equal items", "")
		note(c.Format != "", "a valid ", c.Format)
		if c.Modulo != nil {
			notes = append(notes, fmt.Sprintf("%v plus a multiple of %v", c.Modulo.Offset, c.Modulo.Step))
		}
	}
	return slices.DeleteFunc(notes, func(note string) bool { return note == "" })
}

func plain(data any) string {
	text, err := json.Marshal(data)
	if err != nil {
		return fmt.Sprint(data)
	}
	return string(text)
}

func bounds(b *schema.Bounds) string {
	var parts []string
	end := func(limit *float64, exclusive bool, open, closed string) {
		if limit != nil {
			parts = append(parts, map[bool]string{true: open, false: closed}[exclusive]+strconv.FormatFloat(*limit, 'f', -1, 64))
		}
	}
	b = cmp.Or(b, &schema.Bounds{})
	end(b.Min, b.ExclusiveMin, "above ", "at least ")
	end(b.Max, b.ExclusiveMax, "below ", "at most ")
	return strings.Join(parts, " and ")
}

func support(s schema.Support) string {
	switch {
	case s.Status == schema.Supported:
		return ""
	case s.Successor != "":
		return s.Status.String() + ", use " + s.Successor
	}
	return s.Status.String()
}
