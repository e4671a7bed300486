package read

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/spell"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
)

type reader struct {
	*model.Template
	platform *model.Platform
	// pending holds the items of the lists and maps that are being compiled.
	pending []model.Expr
}

// Template reads a document as a template of a platform. Faults become its Findings.
func Template(doc *syntax.Document, platform *model.Platform) *model.Template {
	return Unrolled(doc, platform, func(e *model.Expr) *value.Value { return e.Const })
}

// Unrolled is Template for one stack, whose values decide what the loops declare.
func Unrolled(doc *syntax.Document, platform *model.Platform, evaluate func(*model.Expr) *value.Value) *model.Template {
	r := &reader{Template: &model.Template{Doc: doc, Findings: Problems(doc)}, platform: platform}
	root := doc.Root
	if root == nil || !r.chooseLanguage(root) {
		return r.Template
	}
	for _, n := range doc.Tagged {
		if r.Language.Tags[n.Tag] == "" {
			r.report(r.unknownTag(n))
		}
	}
	if r.Language.Prepare != nil {
		r.Evaluate = func(n *syntax.Node) *value.Value { return evaluate(r.expression(n, true)) }
		root, r.Evaluate = r.Language.Prepare(r.Template, root), nil
	}
	r.sections(root)
	r.settleReferences()
	if platform.Includes != nil {
		r.Includes = platform.Includes(root)
	}
	if r.Language.Finish != nil {
		r.Language.Finish(r.Template)
	}
	return r.Template
}

func (r *reader) report(d model.Diagnostic) { r.Findings = append(r.Findings, d) }

// upfront notes the errors, from the given finding on, as ones that count even if the template is not used.
func (r *reader) upfront(first int) {
	for _, d := range r.Findings[first:] {
		if d.Severity == model.Error && !d.OnlyUsed {
			r.Upfront = append(r.Upfront, d)
		}
	}
}

func (r *reader) unknownTag(n *syntax.Node) model.Diagnostic {
	d := UnknownTag(n)
	if len(r.Language.Tags) == 0 {
		d.Message += fmt.Sprintf(": %s has no short forms, so write the function as a map", r.platform.Title)
	}
	return d.Suggest(n.Tag, maps.Keys(r.Language.Tags))
}

// chooseLanguage reports whether there is enough of a template to go on with.
func (r *reader) chooseLanguage(root *syntax.Node) bool {
	before := len(r.Findings)
	for _, dialect := range r.platform.Dialects {
		pair := root.Pair(dialect.VersionKey)
		switch {
		case pair == nil:
		case r.Language != nil:
			r.report(model.Errorf(model.RuleVersion, pair.Key.Span, "the version is given twice; keep only %s", r.Language.Dialect.VersionKey))
		default:
			r.Version, r.Language = pair.Value.Span, dialect.Language(r.version(dialect, pair))
		}
	}
	if r.upfront(before); r.Language != nil {
		return true
	}

	first := r.platform.Dialects[0]
	missing := model.Errorf(model.RuleVersion, r.Doc.File.Line(1), "this is not a template: it has no %s", first.VersionKey)
	for _, dialect := range r.platform.Dialects {
		newest := dialect.Language(dialect.Versions[len(dialect.Versions)-1])
		for _, pair := range root.Pairs {
			if spell.Nearest(pair.Name, slices.Values([]string{dialect.VersionKey})) != "" {
				// The key gets its finding with the other sections.
				if r.Language = newest; slices.Contains(dialect.Versions, pair.Value.Text) {
					r.Version, r.Language = pair.Value.Span, dialect.Language(pair.Value.Text)
				}
				return true
			}
		}
		if root.Pair(newest.Sections.For(model.RoleResources).Name) != nil || dialect.Optional && root.Is(syntax.Map) {
			if r.Language = newest; !dialect.Optional {
				missing.Span = root.Pairs[0].Key.Span
				missing.Message = fmt.Sprintf("the template has no version; add %q", dialect.VersionKey+": "+newest.Version)
				r.report(missing)
			}
			return true
		}
	}
	r.report(missing)
	return false
}

// version returns the version that is written, or else the likeliest one.
func (r *reader) version(dialect *model.Dialect, pair *syntax.Pair) string {
	written, newest := pair.Value.Text, dialect.Versions[len(dialect.Versions)-1]
	if pair.Value.Kind == syntax.String && slices.Contains(dialect.Versions, written) {
		return written
	}
	span := pair.Value.Span
	if pair.Value.Kind == syntax.Null {
		span = pair.Key.Span
	}
	d := model.Errorf(model.RuleVersion, span, "unknown %s %s", pair.Name, model.Quote(written))
	if nearest := spell.Nearest(written, slices.Values(dialect.Versions)); nearest != "" && (spell.OneApart(written, nearest) || !looksLikeDate(written)) {
		d.Message += fmt.Sprintf("; did you mean %q?", nearest)
		r.report(d.Replacing(written, nearest, false))
		return nearest
	}
	d.Message += "; the newest is " + dialect.Language(newest).Version
	r.report(d)
	return newest
}

// looksLikeDate picks out the versions that are all near each other, so that nearness is no sign of what was meant.
func looksLikeDate(version string) bool {
	return len(version) == len(time.DateOnly) && strings.Trim(version, "0123456789-") == ""
}

// tooNew is the finding for something that only a later version has.
func (r *reader) tooNew(d model.Diagnostic, what, since string) model.Diagnostic {
	d.Message = fmt.Sprintf("%s needs %s %s or later", what, r.Language.Dialect.VersionKey, since)
	if r.Version.Valid() {
		d.Fixes = []model.Fix{{Title: "Raise the template version to " + since, Edits: []model.Edit{{Span: r.Version, Text: since}}}}
	}
	return d.Note(r.Version, "the version is set here")
}

// entries is a map's pairs by role. A role whose key is misspelt or has the wrong kind maps to nil.
type entries map[model.Role]*syntax.Pair

func (e entries) node(role model.Role) *syntax.Node {
	if pair := e[role]; pair != nil {
		return pair.Value
	}
	return nil
}

func (e entries) mentions(role model.Role) bool {
	_, ok := e[role]
	return ok
}

func (e entries) text(role model.Role) string {
	if n := e.node(role); n.Is(syntax.String) {
		return n.Text
	}
	return ""
}

// keys checks the keys of a map, and the kinds and values that they take.
func (r *reader) keys(n *syntax.Node, keys model.Keys, where string) entries {
	found := entries{}
	for i := 0; i < len(n.Pairs); i++ {
		pair := &n.Pairs[i]
		switch key, skipped := keys.Named(pair.Name), strays(n.Pairs[i:], keys); {
		case skipped > 0:
			r.report(model.Errorf(model.RuleStructure, pair.Key.Span, "%s is empty; indent %s under it", model.Quote(pair.Name), model.Quote(n.Pairs[i+1].Name)))
			found[key.Role], i = nil, i+skipped
		case key == nil:
			d := UnknownKey(pair, keys, where)
			if len(d.Fixes) == 0 && r.slippedIn(pair, keys) {
				d.Message = fmt.Sprintf("unknown key %s in %s; if it is a name of its own, indent it less", model.Quote(pair.Name), where)
			}
			r.report(d)
			r.listReferences(pair.Value)
			for _, meant := range keys.List {
				if spell.Nearest(pair.Name, slices.Values([]string{meant.Name})) != "" && !found.mentions(meant.Role) && !keys.Lax {
					found[meant.Role] = nil
				}
			}
		case key.Since != "":
			d := r.tooNew(UnknownKey(pair, keys, where), model.Quote(pair.Name)+" in "+where, key.Since)
			d.Rule = model.RuleVersion
			r.report(d)
			found[key.Role] = nil
		case len(key.Kinds) > 0 && !slices.Contains(key.Kinds, pair.Value.Kind) && (!key.Calls || !r.isCall(pair.Value, key.Role)):
			r.report(WrongKind(model.RuleStructure, pair, key.Kinds...))
			found[key.Role] = nil
		default:
			found[key.Role] = pair
		}
	}
	return found
}

func (r *reader) sections(root *syntax.Node) {
	before := len(r.Findings)
	sections := r.keys(root, r.Language.Sections, "a template")
	r.Description = sections.text(model.RoleDescription)
	if n := sections.node(model.RoleMappings); n != nil {
		r.Mappings = value.FromNode(n)
	}
	r.Incomplete = r.Incomplete || len(r.Findings) > before

	before = len(r.Findings)
	for _, d := range r.declarations(sections[model.RoleParameters], r.Language.ParameterKeys, model.RoleType) {
		r.Parameters.Add(d.Name, quietly(r, d, r.parameter))
	}
	r.upfront(before)
	for _, d := range r.declarations(sections[model.RoleConditions], model.Keys{}, model.RoleOther) {
		r.Conditions.Add(d.Name, r.condition(d.Declaration))
	}
	for _, d := range r.declarations(sections[model.RoleResources], r.Language.ResourceKeys, model.RoleType) {
		resource := quietly(r, d, r.resource)
		if d.torn {
			resource.Properties = failed(d.Node)
		}
		r.Resources.Add(d.Name, resource)
	}
	for _, d := range r.declarations(sections[model.RoleOutputs], r.Language.OutputKeys, model.RoleValue) {
		r.Outputs.Add(d.Name, quietly(r, d, r.output))
	}
}

func (r *reader) settleReferences() {
	for i, ref := range r.References {
		if ref.Kind == model.ParameterOrResourceName {
			r.References[i].Kind = model.ParameterName
			if r.Resources.Get(ref.Name) != nil {
				r.References[i].Kind = model.ResourceName
			}
		}
	}
}
