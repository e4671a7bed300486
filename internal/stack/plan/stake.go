package plan

import (
	"fmt"
	"strings"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// stake says what the old resource holds. One that only holds others has no stake of its own.
func (v *Verdict) stake() schema.Stake {
	r := v.Before
	if leading := v.Leading(); leading.loses != "" && v.Action == Update {
		part := leading.loses
		if leading.uncertain {
			part = "perhaps " + part
		}
		return schema.Stake{Weight: max(r.Type().Stake.Weight, schema.Ordinary), Loses: part}
	}
	onlyHoldsOthers := r.Child() != nil && (!v.mayBeDeleted || v.atRiskAsWhole())
	if onlyHoldsOthers || r.Key(model.RoleExternalID) != nil {
		return schema.Stake{Weight: schema.Stateless}
	}
	if t := r.Type(); t != nil {
		return t.Stake
	}
	return schema.Stake{}
}

// retention is how a policy spares what a lost resource holds.
type retention struct {
	// key is the policy's, as the template spells it. If owner is set instead, the policy is that of the resource there.
	key, owner string
	snapshot   bool
}

func (r *retention) String() string {
	switch {
	case r.owner != "":
		return fmt.Sprintf("the policy of %s keeps it, outside the stack", model.Quote(r.owner))
	case r.snapshot:
		return r.key + " keeps a snapshot of the old one"
	}
	return r.key + " keeps the old one, outside the stack"
}

// retention returns nil if no policy spares the resource.
func (v *Verdict) retention() *retention {
	if v.Action == Update || v.attached {
		return nil
	}
	if v.retainedBy != "" {
		return &retention{key: v.retainedBy}
	}
	if owner := v.Leading().owner; owner != nil {
		if kept := owner.retention(); kept != nil && !kept.snapshot {
			return &retention{owner: owner.Before.Address}
		}
	}
	r, role := v.Before, model.RoleDeletionPolicy
	if v.Action != Delete && !v.mayBeDeleted {
		r, role = v.planner.updates.ReplacePolicy(v)
	}
	policy := r.Key(role)
	if !policy.Is(value.String) {
		return nil
	}
	word := strings.ToLower(policy.Str)
	if word != "snapshot" && !strings.HasPrefix(word, "retain") {
		return nil
	}
	return &retention{key: r.Stack.Template.Language.ResourceKeys.For(role).Name, snapshot: word == "snapshot"}
}
