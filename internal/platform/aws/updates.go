package aws

import (
	"cmp"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform/aws/provider"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/types/rule"
	"stack-lint/internal/types/rule/edit"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// updates implements plan.Updates.
type updates struct{ plan.Defaults }

// Comparer compares by text, since CloudFormation hands every scalar to a resource as a string.
func (updates) Comparer() value.Comparer { return value.Comparer{Textual: true} }

// Retype refuses a change of type: CloudFormation does not replace a resource by one of another type.
func (updates) Retype() schema.Impact {
	return schema.Impact{
		Effect: schema.Forbidden,
		Reason: "cannot be changed",
		Remedy: "give the resource another name as well",
	}
}

// Amend settles what takes more than the properties to see, and warns of the updates that AWS refuses by some accounts.
func (updates) Amend(v *plan.Verdict) {
	if !v.Compared || v.Before.Type() == nil || v.After.Type() == nil {
		return
	}
	if v.Action == plan.MayReplace && v.After.Resolution().Type == "AWS::EC2::Instance" {
		trustDefaultInstanceType(v)
	}
	if v.Action != plan.Update {
		return
	}
	for _, impact := range v.Impacts(v.Differences()) {
		if edit.IsCaution(impact) {
			v.Caution(impact)
		}
	}
}

// trustDefaultInstanceType is for the search under other parameter values. New user data only replaces an instance whose
// image boots from an instance store. If the type's default runs no such image, the template is not written for one,
// and to warn that some old type would allow it is noise.
func trustDefaultInstanceType(v *plan.Verdict) {
	instanceType := v.Before.Properties().Get("InstanceType")
	if !instanceType.IsTerm(value.Parameter) {
		return
	}
	declared := v.Before.Stack.Root().Template.Parameters.Get(instanceType.Term.Name)
	if declared == nil || !declared.Default.Is(value.String) || strings.HasPrefix(declared.Default.Str, "/") ||
		!provider.IsEBSOnly(declared.Default.Str) {
		return
	}
	for i := range v.Causes {
		if c := &v.Causes[i]; c.Property == "UserData" {
			c.Effect = schema.InPlace
			c.Forces = false
		}
	}
	v.Add()
}

// Revises knows the attributes that move with an update, such as a launch template's latest version.
func (updates) Revises(v *plan.Verdict, attribute []*value.Value) *plan.Origin {
	if v.Action == plan.None {
		return nil
	}
	name := strings.Join(moreslices.Map(attribute, func(step *value.Value) string { return step.Str }), ".")
	var possible *plan.Origin
	for _, property := range provider.Follows(v.After.Resolution().Type, name) {
		origin := v.Revision(strings.Split(property, "/")...)
		if origin != nil && origin.Certain {
			return origin
		}
		possible = cmp.Or(possible, origin)
	}
	return possible
}

// Claims lists the names, addresses and the like that a resource holds. CloudFormation deletes nothing, in any nested
// stack, until it has created and updated all else.
func (updates) Claims(r *eval.Resource) []rule.Claim {
	return provider.Claims(r.Stack.Types.(*transformed).Provider, r.Resolution().Type)
}

// ReplacePolicy is the new version's, so that one edit can both add the policy and cause the replacement.
func (updates) ReplacePolicy(v *plan.Verdict) (*eval.Resource, model.Role) {
	return v.After, model.RoleReplacePolicy
}
