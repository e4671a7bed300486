package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"stack-lint/engine"
	"stack-lint/internal/version"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

func sarifLevel(s engine.Severity) string { return [...]string{"error", "warning", "note"}[s] }

// sarifText escapes what SARIF would read as a link.
func sarifText(text string) string {
	return strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`).Replace(inert(text))
}

// writeSARIF writes SARIF 2.1.0, with what GitHub code scanning asks for.
func writeSARIF(w *bytes.Buffer, o *output) {
	known := map[string]engine.Rule{}
	for _, rule := range engine.Rules() {
		known[rule.Name] = rule
	}
	rules, results, index := []object{}, []object{}, map[string]int{}
	for i, fingerprint := range o.fingerprints() {
		d := o.Diagnostics[i]
		if _, ok := index[d.Rule]; !ok {
			index[d.Rule], rules = len(rules), append(rules, sarifRule(d.Rule, known[d.Rule]))
		}
		result := o.sarifResult(d)
		result["ruleIndex"] = index[d.Rule]
		// GitHub reads no other key.
		result["partialFingerprints"] = object{"primaryLocationLineHash": fingerprint}
		results = append(results, result)
	}
	encode(w, object{"$schema": sarifSchema, "version": "2.1.0", "runs": []object{{
		"tool":       object{"driver": object{"name": "stack-lint", "version": version.String(), "rules": rules}},
		"columnKind": "unicodeCodePoints",
		"results":    results,
	}}})
}

func sarifRule(name string, rule engine.Rule) object {
	summary := cmp.Or(rule.Summary, name)
	return object{
		"id":                   name,
		"shortDescription":     object{"text": summary},
		"fullDescription":      object{"text": summary},
		"help":                 object{"text": cmp.Or(rule.Reason, summary)},
		"defaultConfiguration": object{"level": sarifLevel(rule.Severity)},
	}
}

func (o *output) sarifResult(d engine.Diagnostic) object {
	text := sarifText(d.Message)
	related, flow := []object{}, []object{{"location": o.sarifLocation(d.Location, "the edit")}}
	for _, r := range d.Related {
		if r.Old {
			continue // a viewer would show the line of the new version
		}
		location := o.sarifLocation(r.Location, r.Message)
		location["id"] = len(related) + 1
		related = append(related, location)
		text += fmt.Sprintf("\n[%s](%d)", sarifText(r.Message), len(related))
		flow = append(flow, object{"location": o.sarifLocation(r.Location, r.Message)})
	}
	result := object{
		"ruleId": d.Rule, "level": sarifLevel(d.Severity), "message": object{"text": text},
		"locations": []object{o.sarifLocation(d.Location, "")}, "relatedLocations": related,
	}
	if d.Loss && len(flow) > 1 {
		result["codeFlows"] = []object{{"threadFlows": []object{{"locations": flow}}}}
	}
	return result
}

func (o *output) sarifLocation(at engine.Location, message string) object {
	location := object{"physicalLocation": object{
		"artifactLocation": object{"uri": (&url.URL{Path: relative(o.Root, at.Path)}).String(), "uriBaseId": "%SRCROOT%"},
		"region":           object{"startLine": at.Start.Line, "startColumn": at.Start.Column, "endLine": at.End.Line, "endColumn": at.End.Column},
	}}
	if message != "" {
		location["message"] = object{"text": sarifText(message)}
	}
	return location
}
