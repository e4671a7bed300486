package cli

import "bytes"

// writeGitLab writes a Code Quality report.
func writeGitLab(w *bytes.Buffer, o *output) {
	items := []object{}
	for i, fingerprint := range o.fingerprints() {
		d := o.Diagnostics[i]
		severity := [...]string{"critical", "minor", "info"}[d.Severity]
		if severity == "minor" && d.Loss {
			severity = "major"
		}
		items = append(items, object{
			"description": inert(d.Message),
			"check_name":  d.Rule,
			"fingerprint": fingerprint,
			"severity":    severity,
			"location":    object{"path": relative(o.Root, d.Path), "lines": object{"begin": d.Start.Line, "end": d.End.Line}},
		})
	}
	encode(w, items)
}
