package update

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/evaluate"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// This file says why a resource is no longer in the configuration, and whether it is destroyed for that.

// AmendRemoval implements plan.Updates.
func (Updates) AmendRemoval(v *plan.Verdict) {
	top := v.Top()
	address := top.Destination(v.Before)
	now := definitionAt(top, address)
	removal := removalOf(top, address)
	relocation := cmp.Or(top.RelocationOf(v.Before), &eval.Relocation{})
	switch call := unseenAround(top, address); {
	case v.Action == plan.Forget:
		return
	case removal != nil && now == nil:
		applyRemoval(v, removal)
		return
	case call != nil && len(relocation.Moves) > 0:
		// The module may well declare it, and with the same arguments.
		move := relocation.Moves[len(relocation.Moves)-1]
		message := "it is moved into " + model.Quote(call.Address) + ", which is not among the files"
		v.Explain(message, &plan.Origin{Edit: move.ToSpan}, false)
		const why = "whether that module declares what is moved into it is not known"
		v.LeaveUnexamined(model.UnexaminedAt(move.Span, v.Address(), why))
		return
	case v.Leading().Inherited() && !isMovedAlone(v, relocation):
	case relocation.Blocked != nil:
		explainOccupied(v, relocation.Blocked)
	case len(relocation.Moves) > 0 && now != nil && leadsIntoUnknownInstance(top, address):
		move := relocation.Moves[len(relocation.Moves)-1]
		message := "it is moved into an instance of a module that may not be made"
		v.Explain(message, &plan.Origin{Edit: move.ToSpan}, false)
	case len(relocation.Moves) > 0 && isAstray(v, relocation.Moves[len(relocation.Moves)-1]):
		explainAstray(v, relocation.Moves[len(relocation.Moves)-1])
	case len(v.Siblings()) > 0:
		now := v.Siblings()[0]
		if isRekeyed(v, now) {
			v.Explain("", v.BlameRepeat(now), true)
		}
		v.Leading().Message = lostInstance(v, now)
	}
	nameLostFile(v, address)
	guard(v, now)
}

// nameLostFile says so if a block went along with its file, as the finding then has to stand in another.
func nameLostFile(v *plan.Verdict, address model.Address) {
	module := moduleAt(v.Top(), address[:len(address)-1])
	if module == nil || v.Action != plan.Delete || v.Leading().Message != wording.Gone {
		return
	}
	name := filepath.Base(v.Before.Span.File.Path)
	hasName := func(doc *syntax.Document) bool { return filepath.Base(doc.File.Path) == name }
	if !slices.ContainsFunc(module.Docs, hasName) {
		v.Leading().Message = "its block is removed along with the file " + name
	}
}

// isMovedAlone reports whether a moved block names the resource itself, and not only a module around it.
func isMovedAlone(v *plan.Verdict, relocation *eval.Relocation) bool {
	namesIt := func(move *model.Move) bool {
		return move != nil && move.From.Last().Name == v.Before.Definition.Name
	}
	return namesIt(relocation.Blocked) || slices.ContainsFunc(relocation.Moves, namesIt)
}

// moduleAt returns the module that the calls in an address lead to, whatever their keys, or nil.
func moduleAt(top *eval.Stack, calls model.Address) *model.Module {
	s, module := top, top.Template
	for _, step := range calls {
		if s == nil {
			module = calledModule(top, module, step.Name)
			continue
		}
		instances := plan.InstancesOf(s, step.Name)
		if len(instances) == 0 {
			return nil
		}
		module = instances[0].Template()
		s = instances[0].Child()
	}
	return module
}

// calledModule returns the local module that another calls, or nil. It is for a caller that has no instance to ask.
func calledModule(top *eval.Stack, caller *model.Module, name string) *model.Module {
	if caller == nil || caller.Resources.Get(name) == nil {
		return nil
	}
	source := config.BlockOf(caller.Resources.Get(name)).Source
	if source == nil || !source.Const.Is(value.String) || !isLocalSource(source.Const.Str) {
		return nil
	}
	folder := filepath.Join(config.ModuleOf(caller).Dir, filepath.FromSlash(source.Const.Str))
	if module, err := top.Files.Template(folder); err == nil {
		return module
	}
	return nil
}

// definitionAt returns the block of an address, whatever its keys, or nil.
func definitionAt(top *eval.Stack, address model.Address) *model.Resource {
	if module := moduleAt(top, address[:len(address)-1]); module != nil {
		return module.Resources.Get(address.Last().Name)
	}
	return nil
}

// removalOf returns the removed block that names an address or a module around it, or nil.
func removalOf(top *eval.Stack, address model.Address) *config.Removal {
	sameName := func(a, b model.Step) bool { return a.Name == b.Name }
	for depth := range address {
		module := moduleAt(top, address[:depth])
		if module == nil || module.Language == nil {
			break
		}
		removals := config.ModuleOf(module).Removals
		for i, removal := range removals {
			rest := address[depth:]
			if n := len(removal.From); 0 < n && n <= len(rest) && slices.EqualFunc(removal.From, rest[:n], sameName) {
				return &removals[i]
			}
		}
	}
	return nil
}

func applyRemoval(v *plan.Verdict, removal *config.Removal) {
	if removal.Destroy != nil && *removal.Destroy {
		v.Explain("a removed block destroys it", &plan.Origin{Edit: removal.FromSpan}, true)
		prevent(v, nil)
		return
	}
	v.Forget("a removed block takes it out of the state")
	if removal.Destroy == nil {
		v.Warn(model.Errorf(model.RuleAmbiguousRemoval, removal.FromSpan,
			"OpenTofu only forgets this, but Terraform destroys it; "+
				"say which you mean with lifecycle { destroy = false } or true",
		).As(model.Warning))
	}
}

func explainOccupied(v *plan.Verdict, move *model.Move) {
	message := "its moved block does nothing, as the state already has an object at " + model.Quote(spell(v, move.To))
	v.Explain(message, cmp.Or(v.Edited(move.ToSpan), &plan.Origin{Edit: move.ToSpan}), v.Action == plan.Delete)
}

func spell(v *plan.Verdict, address model.Address) string { return v.Top().Semantics.Spell(address) }

// targetOf returns the part of a removed resource's new address that a move names, and the stack that declares the move.
func targetOf(v *plan.Verdict, move *model.Move) (model.Address, *eval.Stack) {
	address := v.Top().Destination(v.Before)
	s := v.Top()
	for depth := 0; s != nil && depth+len(move.To) <= len(address); depth++ {
		for i := range s.Template.Moves {
			if &s.Template.Moves[i] == move {
				return address[:depth+len(move.To)], s
			}
		}
		call := s.Resources.Get(address[depth].Name + address[depth].Key)
		if call == nil {
			break
		}
		s = call.Child()
	}
	return nil, nil
}

// leadsIntoUnknownInstance reports whether an address needs an instance of a module whose keys are not known.
func leadsIntoUnknownInstance(top *eval.Stack, address model.Address) bool {
	s := top
	for _, step := range address[:len(address)-1] {
		if s == nil || s.Template == nil {
			return false
		}
		call := s.Resources.Get(step.Name + step.Key)
		if call == nil {
			return step.Key != "" && slices.ContainsFunc(plan.InstancesOf(s, step.Name), (*eval.Resource).IsRest)
		}
		s = call.Child()
	}
	return false
}

// isAstray reports whether a move leads to an address that the new version does not have.
func isAstray(v *plan.Verdict, move *model.Move) bool {
	target, _ := targetOf(v, move)
	switch {
	case target == nil || v.Action != plan.Delete:
		return false
	case move.IsWhole():
		return definitionAt(v.Top(), target) == nil || len(target) > 1 && v.Top().Locate(target[:len(target)-1]) == nil
	}
	r := v.Top().Locate(target)
	return r == nil || r.Reach() == model.Dormant
}

func explainAstray(v *plan.Verdict, move *model.Move) {
	_, s := targetOf(v, move)
	to := spell(v, move.To)
	message := fmt.Sprintf("a moved block sends %s to %s, which is not declared",
		model.Quote(spell(v, move.From)), model.Quote(to))
	c := v.Explain(message, &plan.Origin{Edit: move.ToSpan}, true)
	suggest(c, move.ToSpan, nearest(to, newAddresses(s, len(s.Path()), len(move.To), move.IsWhole())))
}

// newAddresses lists the addresses of a length, below some steps, that the old version has nothing for.
func newAddresses(s *eval.Stack, below, length int, whole bool) (found []string) {
	for _, r := range s.Resources.All {
		switch {
		case r.Reach() == model.Dormant || r.Definition.Unmanaged:
		case length > 1 && r.Child() != nil:
			found = append(found, newAddresses(r.Child(), below, length-1, whole)...)
		case length == 1 && r.Previous() == nil && !isHidden(r.Path):
			address := slices.Clone(r.Path[below:])
			if whole {
				address[len(address)-1].Key = ""
			}
			found = append(found, s.Semantics.Spell(address))
		}
	}
	return slices.Compact(found)
}

// isRekeyed reports whether no instance of a block can have a removed one's key, as that is of another kind.
func isRekeyed(v *plan.Verdict, now *eval.Resource) bool {
	key := v.Top().Destination(v.Before).Last().Key
	is := repeatWord(now)
	switch key {
	case "":
		return is == "count" || is == "for_each"
	case "[*]":
		return repeatWord(v.Before) != is
	default:
		isNumber := strings.Trim(key, "[]0123456789") == ""
		return is != "count" && isNumber || is != "for_each" && !isNumber
	}
}

func repeatWord(r *eval.Resource) string {
	if r.Definition.Repeat == nil {
		return "a single object"
	}
	return evaluate.RepeatWord(r.Definition.Repeat)
}

// lostInstance says why a block no longer makes an instance. Now is one that it makes, or its stand-in.
func lostInstance(v *plan.Verdict, now *eval.Resource) string {
	was, is := repeatWord(v.Before), repeatWord(now)
	certain := v.Action == plan.Delete
	switch {
	case is == "enabled" && v.Top().Destination(v.Before).Last().Key == "":
		return "enabled is now false"
	case was != is && (is != "count" || v.Top().Destination(v.Before).Last().Key != eval.FirstKey):
		return fmt.Sprintf("the block goes from %s to %s, which gives its instances other addresses", was, is)
	case is == "for_each" && certain && (v.Before.Instance == nil || !v.Before.Instance.Rest):
		return "for_each no longer has its key"
	case is == "for_each":
		return "for_each may no longer have its key"
	case now.Definition.Repeat == nil:
		return v.Leading().Message
	}
	d := value.Difference{Path: []string{"count"}, After: now.Stack.RepeatValue(now.Definition), Uncertain: !certain}
	if was == is {
		d.Before = v.Before.Stack.RepeatValue(v.Before.Definition)
	}
	return v.Describe(d)
}
