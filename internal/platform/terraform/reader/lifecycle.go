package reader

import (
	"slices"
	"strconv"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/hcl"
	"stack-lint/schema"
)

// lifecycle reads the body of a lifecycle block, which may be nil, into its resource.
func (r *moduleReader) lifecycle(body *syntax.Node, resource *model.Resource) {
	if body == nil {
		return
	}
	details := config.BlockOf(resource)
	details.Preconditions = r.conditions(body, "precondition")
	details.Postconditions = r.conditions(body, "postcondition")
	if details.Mode != config.Managed {
		return
	}
	details.CreateBeforeDestroy = r.flag(body, "create_before_destroy")
	details.ReplaceTriggeredBy = r.triggers(body.Get("replace_triggered_by"))
	if destroy := r.constant(body, "destroy", schema.Boolean); destroy != nil {
		details.SkipsDestroy = !destroy.Bool
	}
	for _, trigger := range blocksOf(body, "action_trigger") {
		r.require(trigger, "events")
		r.require(trigger, "actions")
		r.use(trigger.Body)
	}
	lifecycle := model.Lifecycle{Ignore: r.ignored(body.Get("ignore_changes"))}
	if guard := body.Pair("prevent_destroy"); guard != nil {
		if len(referencesIn(guard.Value)) > 0 {
			details.ProtectIf = evaluate.Expression(guard.Value)
		} else if r.flag(body, guard.Name) {
			lifecycle.Protect = guard.Key
		}
	}
	if lifecycle.Ignore != nil || lifecycle.Protect.Valid() {
		resource.Lifecycle = &lifecycle
	}
}

// ignored reads an ignore_changes argument, which may be nil.
func (r *moduleReader) ignored(n *syntax.Node) (paths []model.WrittenPath) {
	if n != nil && n.Tag == hcl.Name && n.Text == "all" {
		return []model.WrittenPath{{Span: n.Span}}
	}
	for _, item := range r.staticList(n, "ignore_changes", "[tags], or the word all") {
		if isText(item) && item.Text == "*" {
			d := model.Errorf(model.RuleStructure, item.Span, `"*" no longer stands for every argument; write ignore_changes = all`)
			d.Fixes = []model.Fix{{Title: "Change to all", Edits: []model.Edit{{Span: n.Span, Text: "all"}}, Sure: len(n.Items) == 1}}
			r.report(d)
			continue
		}
		item = r.unquoted(item)
		t := traversalOf(item)
		if !t.isStatic() {
			r.errorf(model.RuleStructure, item.Span,
				`an item of "ignore_changes" must be an argument, with any keys written out, such as tags["Name"]`)
			r.mention(item)
			continue
		}
		path := make([]string, len(t))
		for i, s := range t {
			switch {
			case s.key == nil:
				path[i] = s.name
			case s.key.Kind == syntax.Int:
				path[i] = strconv.FormatInt(s.key.Int, 10)
			default:
				path[i] = s.key.Text
			}
		}
		paths = append(paths, model.WrittenPath{Path: path, Span: item.Span})
	}
	return paths
}

// triggers returns the sound items of a replace_triggered_by argument, which may be nil.
func (r *moduleReader) triggers(n *syntax.Node) (references []*syntax.Node) {
	for _, item := range r.staticList(n, "replace_triggered_by", "[aws_instance.web.id]") {
		resources := 0
		others := slices.DeleteFunc(referencesIn(item), func(t traversal) bool {
			_, length := t.block()
			if length > 0 && t.name(0) != "module" {
				resources++
				return true
			}
			return isInstanceKey(t)
		})
		if resources == 1 && len(others) == 0 {
			references = append(references, item)
			continue
		}
		at := item.Span
		if len(others) > 0 {
			at = others[0][len(others[0])-1].span
		}
		r.errorf(model.RuleStructure, at, `an item of "replace_triggered_by" must refer to one resource, and to nothing `+
			`else but count.index or each.key; put any other value in a terraform_data resource`)
		r.mention(item)
	}
	return references
}

// isInstanceKey reports whether a reference is count.index or each.key.
func isInstanceKey(t traversal) bool {
	return t.name(0) == "count" && t.name(1) == "index" || t.name(0) == "each" && t.name(1) == "key"
}
