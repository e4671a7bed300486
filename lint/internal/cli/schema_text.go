package cli

import (
	"bytes"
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
func describeType(types schema.Provider, t *schema.Type) []byte {
	var w bytes.Buffer
	for _, line := range []string{t.Name, support(t.Support), t.Description, t.DocURL} {
		if line != "" {
			fmt.Fprintln(&w, sanitize(line))
		}
	}
	table := tabwriter.NewWriter(&w, 0, 0, 2, ' ', 0)
	fmt.Fprint(table, "\nPROPERTY\tTYPE\tA CHANGE\tNOTES\n")
	propertyTable{table, types, t}.addFields(t.Properties, nil, nil)
	if t.Properties.Fields == nil || t.Properties.Open {
		fmt.Fprint(table, "(any other)\tany\t\t\n")
	}
	fmt.Fprint(table, "\nATTRIBUTE\tTYPE\tNOTES\n")
	for _, name := range slices.Sorted(maps.Keys(t.Attributes)) {
		attribute := t.Attributes[name]
		fmt.Fprintf(table, "%s\t%s\t%s\n", sanitize(name), attribute.Kind, sanitize(support(attribute.Support)))
	}
	if t.OpenAttributes {
		fmt.Fprint(table, "(any other)\tany\t\n")
	}
	_ = table.Flush() // a buffer takes every write
	var trimmed []byte
	for line := range bytes.Lines(w.Bytes()) {
		trimmed = append(trimmed, bytes.TrimRight(line, " \n")...)
		trimmed = append(trimmed, '\n')
	}
	return trimmed
}

// propertyTable writes the rows of one type's properties.
type propertyTable struct {
	w        io.Writer
	provider schema.Provider
	typ      *schema.Type
}

// addFields writes a row for each field at any depth. above holds the enclosing properties, which stops the descent
// into a schema that contains itself.
func (t propertyTable) addFields(p *schema.Property, path schema.Path, above []*schema.Property) {
	if p == nil || slices.Contains(above, p) {
		return
	}
	above = append(slices.Clip(above), p)
	depth := len(slices.DeleteFunc(slices.Clone(path), func(step string) bool { return step == "*" }))
	for _, name := range slices.Sorted(maps.Keys(p.Fields)) {
		field := p.Fields[name]
		if field.ReadOnly {
			continue // It is among the attributes.
		}
		at := append(slices.Clip(path), name)
		notes := propertyNotes(field)
		if field.Element != nil {
			notes = append(notes, propertyNotes(field.Element)...)
		}
		if slices.Contains(p.Required, name) {
			notes = slices.Insert(notes, 0, "required")
		}
		impact := impactOf(t.provider, t.typ, at)
		if impact.Remedy != "" && !impact.Fails {
			notes = append(notes, "way out: "+impact.Remedy)
		}
		effect := [...]string{"in place", "rebuilds", "may replace", "replaces", "forbidden"}[impact.Effect]
		if impact.Effect == schema.Forbidden && impact.Uncertain && t.typ.EffectOf(at) != schema.Forbidden {
			effect = "may fail"
		}
		label := strings.Repeat("  ", depth) + sanitize(name)
		fmt.Fprintf(t.w, "%s\t%s\t%s\t%s\n", label, kindOf(field), effect, sanitize(strings.Join(notes, "; ")))
		t.addFields(field, at, above)
	}
	t.addFields(p.Element, append(slices.Clip(path), "*"), above)
}

// kindOf words a property's type: "list of string".
func kindOf(p *schema.Property) string {
	kind := p.Kind.String()
	if p.Unordered {
		kind = "set"
	}
	switch {
	case p.Block && p.Element == nil:
		return "block"
	case p.Block:
		return kind + " of blocks"
	case p.Element != nil:
		return kind + " of " + p.Element.Kind.String()
	}
	return kind
}

// propertyNotes words a property's support status, default and constraints.
func propertyNotes(p *schema.Property) []string {
	notes := []string{support(p.Support)}
	note := func(applies bool, label, text string) {
		if applies {
			notes = append(notes, label+text)
		}
	}
	note(p.Default != nil, "default ", literal(p.Default))
	note(p.Computed, "chosen by the provider if left out", "")
	note(p.Sensitive, "sensitive", "")
	note(p.WriteOnly, "write-only", "")
	for _, c := range p.Constraints {
		note(c.Allowed != nil, "one of ", strings.Join(mapSlice(c.Allowed, literal), ", "))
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

// literal writes a default or an allowed value as JSON.
func literal(data any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(data) != nil {
		return fmt.Sprint(data)
	}
	return strings.TrimSpace(text.String())
}

// support words a support status, or returns "" for the usual one.
func support(s schema.Support) string {
	switch {
	case s.Status == schema.Supported:
		return ""
	case s.Successor != "":
		return s.Status.String() + ", use " + s.Successor
	}
	return s.Status.String()
}

// bounds words a range, which may be nil.
func bounds(b *schema.Bounds) string {
	if b == nil {
		return ""
	}
	var parts []string
	end := func(limit *float64, words string, exclusive bool, exclusiveWords string) {
		if exclusive {
			words = exclusiveWords
		}
		if limit != nil {
			parts = append(parts, words+strconv.FormatFloat(*limit, 'f', -1, 64))
		}
	}
	end(b.Min, "at least ", b.ExclusiveMin, "above ")
	end(b.Max, "at most ", b.ExclusiveMax, "below ")
	return strings.Join(parts, " and ")
}
