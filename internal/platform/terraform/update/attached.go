package update

import (
	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/stack/plan"
	"stack-lint/internal/value"
)

// containers gives, for each type that takes its contents with it, the argument by which those name it.
var containers = map[string]string{"azurerm_resource_group": "resource_group_name"}

// Attached lists what is in a resource group. The plan shows no change for that while the group's name stays. Whether
// it is lost or the apply fails depends on the provider's features.
func (Updates) Attached(container *eval.Resource) (attached []plan.Attachment) {
	argument := containers[blockOf(container).Type]
	name := container.Properties().Get("name")
	if argument == "" || name == nil {
		return nil
	}
	var visit func(s *eval.Stack)
	visit = func(s *eval.Stack) {
		for _, r := range s.Resources.All {
			if r.Reach() == model.Dormant {
				continue
			}
			if child := r.Child(); child != nil {
				visit(child)
			} else if blockOf(r).Mode == config.Managed && value.Equal(r.Properties().Get(argument), name) == value.Same {
				attached = append(attached, plan.Attachment{Resource: r, Property: argument, Uncertain: true})
			}
		}
	}
	visit(container.Stack.Root())
	return attached
}
