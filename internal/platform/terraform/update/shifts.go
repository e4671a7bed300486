package update

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
)

// This file explains the losses that come of a shifted list: an instance is known by its number, so when an item is
// added, dropped or moved, those behind it get each other's arguments.

// farthestShift bounds how many places away an instance's old arguments are looked for.
const farthestShift = 8

// A shift is an instance that now has the arguments of another.
type shift struct {
	now, was *eval.Resource
	// edit is the place in the list.
	edit source.Span
}

// A list is the instances of one block in one stack.
type list struct {
	stack      *eval.Stack
	definition *model.Resource
}

func explainShifts(listed []*plan.Verdict) {
	shifts := map[list]shift{}
	for _, v := range listed {
		if v.After == nil || v.Before == nil || !v.Harmful() || !v.Leading().IsOfProperty() {
			continue
		}
		if _, known := shiftOf(v, shifts); known {
			continue
		}
		if s, found := shiftAround(v); found {
			s.edit = v.Leading().Edit
			shifts[list{s.now.Stack, s.now.Definition}] = s
		}
	}
	if len(shifts) == 0 {
		return
	}
	// edits leads from the places in a shifted list to the one that stands for them all, so that it gives one finding.
	edits := map[source.Span]source.Span{}
	for _, v := range listed {
		if !v.Harmful() || v.After != nil && !v.Leading().IsOfProperty() {
			continue
		}
		if s, shifted := shiftOf(v, shifts); shifted && !v.Leading().Inherited() {
			c := v.Leading()
			edits[c.Edit] = s.edit
			c.Message += fmt.Sprintf(", and the list has shifted: %s now gets what %s had",
				s.now.Instance.Key, s.was.Instance.Key)
			c.Remedy = s.remedy()
			c.RemedyStandsAlone = true
		}
	}
	for _, v := range listed {
		for i := range v.Causes {
			if edit, shifted := edits[v.Causes[i].Edit]; shifted {
				v.Causes[i].Edit = edit
			}
		}
	}
}

// shiftOf returns the known shift of the block that makes a resource, or of a module call around it.
func shiftOf(v *plan.Verdict, shifts map[list]shift) (shift, bool) {
	r := v.After
	if r == nil && len(v.Siblings()) > 0 {
		r = v.Siblings()[0]
	}
	for ; r != nil; r = r.Stack.Owner {
		if s, shifted := shifts[list{r.Stack, r.Definition}]; shifted {
			return s, true
		}
	}
	return shift{}, false
}

// shiftAround finds the shift of a resource, or of a module call around it.
func shiftAround(v *plan.Verdict) (shift, bool) {
	for r := v.After; r != nil; r = r.Stack.Owner {
		old := r.Previous()
		if old == nil || !isNumbered(r) || !isNumbered(old) ||
			v.Comparer().Compare(old.Properties(), r.Properties()) == value.Same {
			continue
		}
		instances := old.Stack.Instances(old.Definition)
		at := slices.Index(instances, old)
		for _, other := range instances[max(0, at-farthestShift):min(len(instances), at+farthestShift+1)] {
			if other != old && isNumbered(other) && hasArgumentsOf(v, r, other) {
				return shift{now: r, was: other}, true
			}
		}
	}
	return shift{}, false
}

// isNumbered reports whether an instance's key is a position, by count or by a for_each that is keyed by index.
func isNumbered(r *eval.Resource) bool {
	if r.Instance == nil || !r.Instance.Index.Scalar() || r.Instance.Index.Secret {
		return false
	}
	_, err := strconv.Atoi(r.Instance.Index.Text())
	return err == nil
}

// hasArgumentsOf reports whether an instance has what another had, in the argument that does the harm or else in all.
func hasArgumentsOf(v *plan.Verdict, now, was *eval.Resource) bool {
	before, after := was.Properties(), now.Properties()
	if now == v.After {
		name, _, _ := strings.Cut(strings.ReplaceAll(v.Leading().Property, "[", "."), ".")
		// Arguments with few values, such as a zone, are equal by chance.
		differences := v.Comparer().Diff(before, after)
		return len(differences) <= len(after.Fields)/4 &&
			v.Comparer().Compare(before.Get(name), after.Get(name)) == value.Same &&
			v.Comparer().Compare(was.Properties().Get(name), successorValue(v, was, name)) != value.Same
	}
	return v.Comparer().Compare(before, after) == value.Same
}

// successorValue is an argument of the new version of an old instance, or nil if that is gone.
func successorValue(v *plan.Verdict, old *eval.Resource, name string) *value.Value {
	if now := v.Top().Find(old); now != nil {
		return now.Properties().Get(name)
	}
	return nil
}

// remedy says how to give the instances keys that stay. A moved block between two numbers would not do: its target is
// occupied.
func (s shift) remedy() string {
	name := s.now.Definition.Name
	key := `["KEY"]`
	if item := s.item(); item != nil {
		key = evaluate.InstanceKey(item)
	}
	return fmt.Sprintf("give %s a for_each whose keys do not depend on the order, with a moved block for each instance, "+
		"such as from %s to %s", name, name+s.was.Instance.Key, name+key)
}

// item returns the text that the instance stands for, if the block is counted by a list of texts.
func (s shift) item() (item *value.Value) {
	count := s.now.Stack.RepeatValue(s.now.Definition)
	if !count.Is(value.Int) || !s.now.Instance.Index.Is(value.Int) || count.HoldsSecret() {
		return nil
	}
	count.Sources(func(source *value.Value) bool {
		if source.Is(value.List) && int64(len(source.Items)) == count.Int {
			if candidate := source.Index(int(s.now.Instance.Index.Int)); candidate.Is(value.String) && candidate.Quotable() {
				item = candidate
			}
		}
		return item == nil && !source.Secret
	})
	return item
}
