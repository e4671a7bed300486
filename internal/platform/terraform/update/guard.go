package update

import (
	"cmp"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/schema"
)

// This file applies the lifecycle settings that stand in the way of a loss.

const (
	preventDestroy = "prevent_destroy"
	skipDestroy    = "destroy = false"
)

// guard applies destroy = false and prevent_destroy. Now is the new version of the block, or nil if it is gone.
func guard(v *plan.Verdict, now *model.Resource) {
	// The state remembers destroy = false, but a replacement goes by the new version alone.
	isRemembered := v.After == nil && blockOf(v.Before).SkipsDestroy
	if isRemembered || now != nil && config.BlockOf(now).SkipsDestroy {
		v.Retain(skipDestroy)
		return
	}
	prevent(v, now)
}

// prevent applies prevent_destroy, which is read from the new version of the block.
func prevent(v *plan.Verdict, now *model.Resource) {
	var at source.Span
	isDecided := true
	if now != nil {
		at, isDecided = protection(now, func() *eval.Resource {
			if v.After != nil {
				return v.After
			}
			return siblingAt(v.Top(), v.Top().Destination(v.Before))
		})
	}
	switch old, _ := protection(v.Before.Definition, func() *eval.Resource { return v.Before }); {
	case at.Valid():
		v.Protect(preventDestroy, at)
	case !old.Valid() || !isDecided:
	case now == nil:
		v.Unguard(preventDestroy + " does not stop this, as it only counts while a block at that address has it")
	default:
		v.Unguard(preventDestroy + " does not stop this, as the same edit drops it")
	}
}

// protection returns where a block's prevent_destroy is set, if it is surely true, and whether its value is known.
// One that refers to something is evaluated for an instance of the block, which may be nil.
func protection(block *model.Resource, instance func() *eval.Resource) (at source.Span, isDecided bool) {
	condition := config.BlockOf(block).ProtectIf
	if condition == nil {
		return cmp.Or(block.Lifecycle, &model.Lifecycle{}).Protect, true
	}
	r := instance()
	if r == nil {
		return at, false
	}
	result := attempt(r, condition)
	if !result.Scalar() {
		return at, false
	}
	if truth := convert.Scalar(result, schema.Boolean); truth != nil && truth.Bool {
		at = condition.Node.Span
	}
	return at, true
}

// siblingAt returns any instance of the block at an address, or its stand-in. It is nil if the module around it is gone.
func siblingAt(top *eval.Stack, address model.Address) *eval.Resource {
	s := top
	if calls := address[:len(address)-1]; len(calls) > 0 {
		call := top.Locate(calls)
		if call == nil || call.Child() == nil {
			return nil
		}
		s = call.Child()
	}
	if instances := plan.InstancesOf(s, address.Last().Name); len(instances) > 0 {
		return instances[0]
	}
	return nil
}
