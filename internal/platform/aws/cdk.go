package aws

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/syntax"
)

// This file deals with the templates that the CDK writes. It makes each logical id of the construct's path and a hash,
// and records the path in the resource's Metadata. Only the path means anything to the app's author.

const constructPathKey = "aws:cdk:path"

var cdk = &stack.Generator{
	Wrote:    isFromCDK,
	Label:    labelConstructs,
	Manifest: "cdk.json",
	Output:   cdkOutput,
	Recipe: func(folder string) string {
		return "run \"cdk synth\" here and in a checkout of the base, made with \"git worktree add ../base BASE\", " +
			"and then \"stack-lint --base-dir ../base " + folder + "\" from the top of this checkout"
	},
}

// isFromCDK looks for the path of a construct, or else for the parameter that most stacks get.
func isFromCDK(template *source.File) bool {
	return template.Contains(constructPathKey) || template.Contains("/cdk-bootstrap/")
}

func cdkOutput(manifest *source.File) string {
	name := "cdk.out"
	if output := syntax.Parse(manifest, syntax.Verbatim).Root.Get("output"); output.Is(syntax.String) {
		name = filepath.FromSlash(output.Text)
	}
	return filepath.Join(filepath.Dir(manifest.Path), name)
}

// constructPath returns the path of the construct that a resource was written for, and where it stands, or "".
// The last step of a construct's main resource is left out, as `cdk diff` does.
func constructPath(r *model.Resource) (string, source.Span) {
	path := r.Node.Get("Metadata").Get(constructPathKey)
	if !path.Is(syntax.String) {
		return "", source.Span{}
	}
	return strings.TrimSuffix(strings.TrimSuffix(path.Text, "/Default"), "/Resource"), path.Span
}

// labelConstructs implements stack.Generator.Label. Where several logical ids have one path, as the old and the new
// version of a function have, all but the oldest have the id added.
func labelConstructs(versions []*model.Module) ([]stack.Label, eval.Semantics) {
	var labels []stack.Label
	// taken holds the logical ids, which a label must not be mistaken for, and the labels so far.
	taken := map[string]bool{}
	listed := map[string]bool{}
	for age, template := range versions {
		for _, r := range template.Resources.All {
			taken[r.Name] = true
			path, at := constructPath(r)
			if path == "" || listed[r.Name] {
				continue
			}
			listed[r.Name] = true
			label := stack.Label{Text: path, Address: r.Name}
			if age == 0 {
				label.Definition = r.Key
				label.Definition.End = max(r.Key.End, r.Node.Span.End)
				label.At = at
			}
			labels = append(labels, label)
		}
	}
	spelling := cdkSemantics{labels: map[string]string{}}
	for i := len(labels) - 1; i >= 0; i-- {
		label := &labels[i]
		if taken[label.Text] {
			label.Text += " (" + label.Address + ")"
		}
		taken[label.Text] = true
		spelling.labels[label.Address] = label.Text
	}
	return labels, spelling
}

// cdkSemantics are the semantics of a template whose resources go by the paths of their constructs.
type cdkSemantics struct {
	semantics
	labels map[string]string
}

// Spell implements eval.Semantics.
func (s cdkSemantics) Spell(address model.Address) string {
	plain := s.semantics.Spell(address)
	return cmp.Or(s.labels[plain], plain)
}

// ExplainRename implements plan.RenameAdviser. It tells a construct that has moved from one whose logical id follows
// its content. That one is meant to be replaced, so there is nothing to avoid.
func (cdkSemantics) ExplainRename(before, after *eval.Resource) (message, remedy string) {
	oldPath, _ := constructPath(before.Definition)
	newPath, _ := constructPath(after.Definition)
	const keepID = "call overrideLogicalId(%s) on its Cfn resource"
	switch {
	case oldPath == "" || newPath == "":
		return "", ""
	case oldPath != newPath:
		message = "its construct is now " + model.Quote(newPath) + ", and the new logical id destroys it and creates another"
		return message, fmt.Sprintf("give the construct its old id and scope, or "+keepID, model.Quote(before.Name))
	case idFollowsContent[before.TypeName.Str]:
		return "the CDK gives it a new logical id when what it is made from changes, which destroys it and creates another", ""
	}
	message = "its logical id is now " + model.Quote(after.Name) + ", which destroys it and creates another"
	return message, fmt.Sprintf(keepID, model.Quote(before.Name))
}

// idFollowsContent lists the types for which the CDK's constructs put a hash of the content into the logical id.
var idFollowsContent = map[string]bool{
	"AWS::ApiGateway::Deployment": true,
	"AWS::Lambda::Version":        true,
}

// cdkExportAdvice implements link.Language.Advice. The CDK drops an export as soon as no stack of the app reads it, and
// may then deploy the exporter first.
func cdkExportAdvice(template *source.File) string {
	if !isFromCDK(template) {
		return ""
	}
	return "keep it with stack.exportValue() until the stacks that import it are deployed without it"
}
