package query

import (
	"fmt"
	"slices"
	"strings"

	"stack-lint/internal/authoring"
	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/stack/plan"
)

// WaysOut returns the settings from the platform's guide that may avoid a loss, or soften it.
func (p *Project) WaysOut(loss authoring.Loss) []authoring.Escape {
	ways := p.Platform.Guide().WaysOut
	return slices.Concat(p.newProperties(ways, loss.Lost), p.otherSettings(ways, loss.Lost))
}

// applies reports whether a way out is for the type of a change, and for one of the properties that force it.
func applies(way model.WayOut, change plan.Change) bool {
	isCause := func(reason plan.Reason) bool {
		rest, ok := strings.CutPrefix(reason.Property, way.Cause)
		return reason.Forces && ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
	}
	return (way.Type == "" || way.Type == change.Type) && (way.Cause == "" || slices.ContainsFunc(change.Reasons, isCause))
}

// newProperties sets, for each resource, all the properties that it takes to deal with what forces its change.
// If several resources have such, it first tries to spare them all at once.
func (p *Project) newProperties(ways []model.WayOut, lost []plan.Change) (escapes []authoring.Escape) {
	var together authoring.Escape
	var used []model.WayOut
	for _, group := range authoring.ByDefinition(lost) {
		needed := moreslices.Filter(ways, func(way model.WayOut) bool {
			return way.Place == model.InProperties && applies(way, group[0])
		})
		// A setting that the resource has already is no part of the way out.
		needed = moreslices.Filter(needed, func(way model.WayOut) bool {
			return len(p.settings(group[0].Span, []model.WayOut{way})) > 0
		})
		if len(needed) == 0 {
			continue
		}
		edits := p.settings(group[0].Span, needed)
		escapes = append(escapes, authoring.Escape{Fix: answer.Fix{Title: titleOf(needed, group), Edits: edits}, Spares: group})
		together.Edits = append(together.Edits, edits...)
		together.Spares = append(together.Spares, group...)
		used = append(used, moreslices.Filter(needed, func(way model.WayOut) bool { return !slices.Contains(used, way) })...)
	}
	if len(escapes) > 1 {
		together.Title = titleOf(used, together.Spares)
		escapes = slices.Insert(escapes, 0, together)
	}
	return escapes
}

// otherSettings tries, one at a time, the ways out that are no property of the resource.
func (p *Project) otherSettings(ways []model.WayOut, lost []plan.Change) (escapes []authoring.Escape) {
	for _, group := range authoring.ByDefinition(lost) {
		change := group[0]
		for _, way := range ways {
			if !applies(way, change) || change.Action == plan.Delete {
				continue
			}
			one := []model.WayOut{way}
			add := func(edits ...answer.Edit) {
				if len(edits) > 0 {
					escapes = append(escapes, authoring.Escape{Fix: answer.Fix{Title: titleOf(one, group), Edits: edits}, Spares: group})
				}
			}
			switch way.Place {
			case model.BesideProperties:
				// A policy that keeps a resource is of no use to one that holds nothing.
				if slices.ContainsFunc(group, func(change plan.Change) bool { return change.Loses != "" }) {
					add(p.settings(change.Span, one)...)
				}
			case model.WhereWritten:
				for _, edit := range p.rewrites(change.Span.File.Path, way) {
					add(edit)
				}
			}
		}
	}
	return escapes
}

// titleOf words a way out: `Set image_update_policy: REBUILD for "db", so that ...`.
func titleOf(ways []model.WayOut, spared []plan.Change) string {
	var settings, prices, names []string
	for _, way := range ways {
		settings = append(settings, fmt.Sprintf("%s: %v", way.Key, way.Value))
		if way.Price != "" {
			prices = append(prices, way.Price)
		}
	}
	for _, change := range spared {
		if name := model.Quote(change.Address); !change.Generated && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	title := "Set " + model.Join(settings, "and")
	if len(names) > 0 {
		title += " for " + authoring.SomeOf(names)
	}
	if len(prices) > 0 {
		title += ", so that " + strings.Join(prices, ", and ")
	}
	return title
}
