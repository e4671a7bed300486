package eval

import (
	"fmt"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
)

// KeepSecret notes where a secret, and all that it is made of, is written.
func (s *Stack) KeepSecret(v *value.Value) {
	v.Sources(func(part *value.Value) bool {
		if part.Scalar() && part.Made == nil && part.Span.Valid() {
			s.Secrets = append(s.Secrets, part.Span)
		}
		return true
	})
	if v != nil {
		s.keepKeys(v)
	}
}

// keepKeys notes where the keys in a secret are written, at any depth. They may be what is secret, as with a map of
// tokens. The keys in the arguments of the calls that made it are not.
func (s *Stack) keepKeys(v *value.Value) {
	for _, item := range v.Items {
		s.keepKeys(item)
	}
	for _, field := range v.Fields {
		if field.Key.Valid() && field.Key != v.Span {
			s.Secrets = append(s.Secrets, field.Key)
		}
		s.keepKeys(field.Value)
	}
}

// NoteSecrets completes Secrets for the stack and those inside it. Evaluation is lazy, so until then a value that only
// becomes secret in a nested template may not be known for one. Of the members of a group, one stands for the others.
func (s *Stack) NoteSecrets() {
	if s.Template != nil {
		for _, p := range s.Template.Parameters.All {
			if p.Secret() {
				s.Parameter(p.Name)
			}
		}
	}
	for _, r := range s.Resources.All {
		if r.Member != nil && r.Member.Alike {
			continue
		}
		if child := r.Child(); child != nil {
			child.NoteSecrets()
		}
	}
}

// hideSecrets marks what goes to a nested template's hidden parameters, before any message can quote it.
func hideSecrets(s *Stack, template *model.Module, written *value.Value) *value.Value {
	if template == nil || !written.Is(value.Map) {
		return written
	}
	var fields []value.Field
	for i, field := range written.Fields {
		if p := template.Parameters.Get(field.Name); p != nil && p.Hidden && !field.Value.Secret {
			if fields == nil {
				fields = slices.Clone(written.Fields)
			}
			fields[i].Value = field.Value.Hidden()
			s.KeepSecret(field.Value)
		}
	}
	if fields == nil {
		return written
	}
	return value.NewMap(fields...).From(written)
}

// memberKey returns the last step of the address of a member that is about to be added. That is its name, unless the
// name is secret: then it is "(hidden 1)" and so on. Ids are compared by address, so a member keeps the number that it
// has in the old version, and a new member gets one that no old one has.
func (s *Stack) memberKey(r *Resource) string {
	if !r.Member.Secret {
		return r.Name
	}
	number := len(s.Resources.All) + 1
	if owner := s.Owner.Previous(); owner != nil && owner.Child() != nil {
		if old := owner.Child().Counterpart(r); old != nil && old.Member != nil && old.Member.Secret {
			return old.shownName()
		}
		number += len(owner.Child().Resources.All)
	}
	return fmt.Sprintf("(hidden %d)", number)
}

// shownName is the resource's name as its address has it.
func (r *Resource) shownName() string {
	if r.Member == nil {
		return r.Name
	}
	return r.Path[len(r.Path)-1].Key
}
