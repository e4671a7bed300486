package cli

import (
	"bytes"
	"strings"
)

// writeZuul writes the data for zuul_return.
func writeZuul(w *bytes.Buffer, o *output) {
	// The text passes through Ansible, which would evaluate Jinja in it.
	jinja := strings.NewReplacer("{{", "{ { ", "{%", "{ %", "{#", "{ #")
	comments := map[string][]object{}
	for _, d := range o.Diagnostics {
		path := jinja.Replace(relative(o.Root, d.Path))
		comments[path] = append(comments[path], object{
			"line":    d.End.Line,
			"level":   d.Severity.String(),
			"message": jinja.Replace(d.Rule + ": " + o.withNotes(d)),
			"range": object{
				"start_line": d.Start.Line, "start_character": d.Start.Column - 1,
				"end_line": d.End.Line, "end_character": d.End.Column - 1,
			},
		})
	}
	encode(w, object{"zuul": object{"file_comments": comments}})
}
