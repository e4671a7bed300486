package packages

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"stack-lint/internal/platform/terraform/provider"
	"stack-lint/schema"
)

// planner adds to some types what a change of each does.
type planner struct{ schema.Provider }

// New adds the rules of updates to Catalog, or to a project's schemas laid over that.
func New(types schema.Provider) schema.Provider { return planner{types} }

// The values of schema.Impact.Reason.
const (
	reasonNoSchema = "belongs to a package whose schema is not here"
	reasonNoMarks  = "belongs to a schema that does not say what replaces"
	reasonUnlisted = "is not among the properties that are known offline"
)

// PlanChange prefers the rules of a type's origin, which know more than marks can say, and else goes by the marks.
func (planner) PlanChange(change schema.Change) (impacts []schema.Impact) {
	t := change.New.Type()
	o := originOf(t.Name)
	if len(change.Differences) == 0 {
		return nil
	}
	own := change
	if o != nil && !IsProvider(t.Name) && (!o.isNative || SourceOf(t) == Derived) {
		impacts, own.Differences = o.plan(change)
		if SourceOf(t) == Own {
			impacts = o.reconcile(change, impacts)
		}
	}
	if SourceOf(t) == Derived && !IsProvider(t.Name) {
		for _, d := range own.Differences {
			impacts = append(impacts, schema.Impact{Path: d.Path, Effect: schema.MayReplace, Reason: reasonUnlisted})
		}
	} else {
		impacts = append(impacts, byMarks(own)...)
	}
	for i, impact := range impacts {
		impacts[i].Uncertain = impact.Uncertain || impact.Effect == schema.Replace && mayBeAsChosen(change, impact.Path)
	}
	return impacts
}

func byMarks(change schema.Change) []schema.Impact {
	impacts := new(schema.Catalog).PlanChange(change)
	for i, impact := range impacts {
		switch t := change.New.Type(); {
		case impact.Effect != schema.MayReplace:
		case SourceOf(t) == None:
			impacts[i].Reason = reasonNoSchema
		case lacksMarks(t):
			impacts[i].Reason = reasonNoMarks
		}
	}
	return impacts
}

func lacksMarks(t *schema.Type) bool {
	return slices.ContainsFunc(t.Updates, func(rule schema.UpdateRule) bool {
		return slices.Equal(rule.Path, anythingMayReplace.Path)
	})
}

// Examines reports whether it is known what a change at a path of a type's properties does.
func Examines(t *schema.Type, path []string) bool {
	if o := originOf(t.Name); o != nil && !IsProvider(t.Name) {
		if _, _, known := o.sourcePath(path); known || SourceOf(t) == Derived {
			return known
		}
	}
	return !lacksMarks(t) || t.EffectOf(path) >= schema.Replace
}

// updatedAssets gives the arguments that take an asset and upload it in place. Terraform's catalogue cannot tell that,
// since they name a file.
var updatedAssets = map[string]string{
	"aws_lambda_function": "filename", "aws_s3_bucket_object": "source", "aws_s3_object": "source",
}

// plan asks the origin's rules, and returns also the differences that they know nothing of.
func (o *origin) plan(change schema.Change) (impacts []schema.Impact, rest []schema.Difference) {
	translated := schema.Change{Old: o.view(change.Old), New: o.view(change.New)}
	ownPaths := map[string]schema.Path{}
	for _, d := range change.Differences {
		path, _, known := o.sourcePath(d.Path)
		if !known {
			rest = append(rest, d)
			continue
		}
		translated.Differences = append(translated.Differences, schema.Difference{Path: path, Uncertain: d.Uncertain})
		ownPaths[strings.Join(path, "\x00")] = d.Path
	}
	for _, impact := range o.rules.PlanChange(translated) {
		own, isDifference := ownPaths[strings.Join(impact.Path, "\x00")]
		if !isDifference {
			own = o.ownPath(impact.Path)
		}
		if impact.Effect == schema.MayReplace && slices.Equal(impact.Path, schema.Path{updatedAssets[o.source.Name]}) {
			continue
		}
		impact.Path = own
		impact.Reason = snakeCase().ReplaceAllStringFunc(impact.Reason, camel)
		impact.Remedy = "" // It would be in Terraform's language.
		impacts = append(impacts, impact)
	}
	return impacts, rest
}

// reconcile corrects the origin's answers by the marks of a package's own schema, which is of the release that the
// project uses. A mark on a list of blocks only stands for its length, and the origin knows more of that.
func (o *origin) reconcile(change schema.Change, impacts []schema.Impact) []schema.Impact {
	t := change.New.Type()
	if len(t.Updates) == 0 || lacksMarks(t) {
		return impacts
	}
	marked := new(schema.Catalog).PlanChange(change)
	for i, impact := range impacts {
		path, _, _ := o.sourcePath(impact.Path)
		isMarked := slices.ContainsFunc(marked,
			func(mark schema.Impact) bool { return slices.Equal(mark.Path, impact.Path) })
		impacts[i].Uncertain = impact.Uncertain || !isMarked && o.source.EffectOf(path) == schema.Replace
	}
	for _, mark := range marked {
		_, top, _ := o.sourcePath(mark.Path[:1])
		isResize := len(mark.Path) == 1 || len(mark.Path) == 2 && isIndex(mark.Path[1])
		if top != nil && (!top.Block || isResize) {
			impacts = append(impacts, mark)
		}
	}
	return impacts
}

var snakeCase = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b[a-z0-9]+(_[a-z0-9]+)+\b`) })

func isDefaultSpeltOut(p *schema.Property, before, after any) bool {
	return p.Default != nil &&
		(before == nil && reflect.DeepEqual(after, p.Default) || after == nil && reflect.DeepEqual(before, p.Default))
}

// AutomaticNames lists the properties that a bridged type is likely to fill with the resource's name and a random suffix.
func AutomaticNames(t *schema.Type) (names []string) {
	if !IsBridged(t) {
		return nil
	}
	for _, name := range []string{"name", "bucket", "identifier"} {
		if p := t.Properties.Fields[name]; p != nil && (name == "name" || p.Computed) {
			names = append(names, name)
		}
	}
	return names
}

// mayBeAsChosen reports whether a top-level property is added or removed for which the provider chooses a value.
// The written one may be just that. A name without a random suffix surely is not.
func mayBeAsChosen(change schema.Change, path schema.Path) bool {
	if len(path) == 0 {
		return false
	}
	t := change.New.Type()
	p := t.Properties.Fields[path[0]]
	before := change.Old.Get(path[0])
	after := change.New.Get(path[0])
	if p == nil || before != nil && after != nil {
		return false
	}
	if slices.Contains(AutomaticNames(t), path[0]) {
		name, isKnown := after.(string)
		return !isKnown || len(name) > 7 && strings.Trim(name[len(name)-7:], "0123456789abcdef") == ""
	}
	return p.Computed || IsProvider(t.Name) && p.Default == nil
}

// dataAt returns the part of plain data at a path, or nil.
func dataAt(data any, path []string) any {
	for _, step := range path {
		switch holder := data.(type) {
		case schema.Unknown:
			return schema.Unknown{}
		case map[string]any:
			data = holder[step]
		case []any:
			index, err := strconv.Atoi(step)
			if err != nil || index < 0 || index >= len(holder) {
				return nil
			}
			data = holder[index]
		default:
			return nil
		}
	}
	return data
}

// SameOrigin reports whether two types are generated from one, as those are that a package has renamed.
func SameOrigin(a, b *schema.Type) bool {
	first := originOf(a.Name)
	second := originOf(b.Name)
	return first != nil && second != nil && first.source == second.source
}

// Equivalent reports whether a bridged provider takes two different values at a path for the same.
func Equivalent(t *schema.Type, own []string, before, after any) bool {
	o := originOf(t.Name)
	if o == nil || o.isNative {
		return false
	}
	path, p, known := o.sourcePath(own)
	return known && p != nil &&
		(isDefaultSpeltOut(p, before, after) || provider.Equivalent(o.source, path, before, after))
}
