package reader

import (
	"sync"

	"stack-lint/internal/syntax/hcl"
)

// Grammar returns the blocks and arguments that the language itself defines, in Terraform or in OpenTofu. The root
// stands for a file. What a provider's schema or a called module defines is the rest of an Open shape.
var Grammar = sync.OnceValue(func() *hcl.Shape {
	return &hcl.Shape{Blocks: []*hcl.Shape{
		resourceShape(), dataShape(), ephemeralShape(), callShape(), providerShape(), variableShape(), outputShape(),
		{Type: "locals", Open: true, Doc: "Gives names to values that the module uses."},
		settingsShape(), languageShape(), movedShape(), removedShape(), importShape(), checkShape(), actionShape(),
	}}
})

// The arguments that several blocks take.
var (
	countArgument   = hcl.Argument{Name: "count", Doc: "How many instances there are. They are told apart by their position."}
	forEachArgument = hcl.Argument{Name: "for_each", Doc: "A map or a set of strings, with one instance for each key."}
	enabledArgument = hcl.Argument{Name: "enabled", Doc: "Whether the one instance exists (OpenTofu)."}

	dependsOnArgument = hcl.Argument{Name: "depends_on", Notation: hcl.Expressions,
		Doc: "What must be applied first, beyond what the expressions refer to."}
	providerArgument = hcl.Argument{Name: "provider", Notation: hcl.Expressions,
		Doc: "The provider configuration to use, such as aws.west."}

	descriptionArgument = hcl.Argument{Name: "description", Notation: hcl.Verbatim, Doc: "What it is for."}
	sensitiveArgument   = hcl.Argument{Name: "sensitive", Doc: "Whether the value is hidden in plans and logs."}
	ephemeralArgument   = hcl.Argument{Name: "ephemeral", Doc: "Whether the value is kept out of the plan and the state."}
	deprecatedArgument  = hcl.Argument{Name: "deprecated", Notation: hcl.Verbatim, Doc: "A warning for the callers that use it."}
	typeArgument        = hcl.Argument{Name: "type", Notation: hcl.Expressions, Doc: "The type that the value is converted to."}

	metaArguments = []hcl.Argument{countArgument, forEachArgument, providerArgument, dependsOnArgument}
	typeAndName   = []string{"type", "name"}
	justName      = []string{"name"}
)

// escapeType is the type of the block in which a name such as "count" is no meta-argument.
const escapeType = "_"

func escapeShape() *hcl.Shape {
	return &hcl.Shape{Type: escapeType, Open: true, Once: true,
		Doc: "Holds arguments whose names would be taken for meta-arguments."}
}

func dynamicShape() *hcl.Shape {
	dynamic := &hcl.Shape{Type: "dynamic", Labels: []string{"type"},
		Doc: "Makes one nested block for each item of a collection.",
		Arguments: []hcl.Argument{
			{Name: "for_each", Required: true, Doc: "The collection."},
			{Name: "iterator", Notation: hcl.Expressions, Doc: "The name of the item, if it is not the block's type."},
			{Name: "labels", Doc: "The labels of each block."},
		},
	}
	content := &hcl.Shape{Type: "content", Open: true, Once: true, Blocks: []*hcl.Shape{dynamic}, Doc: "The body of each block."}
	dynamic.Blocks = []*hcl.Shape{content}
	return dynamic
}

func conditionShape(blockType, doc string) *hcl.Shape {
	return &hcl.Shape{Type: blockType, Doc: doc, Arguments: []hcl.Argument{
		{Name: "condition", Required: true, Doc: "What must be true."},
		{Name: "error_message", Required: true, Doc: "What to say if it is not."},
	}}
}

func preconditionShape() *hcl.Shape {
	return conditionShape("precondition", "What must be true before the block is evaluated.")
}

func lifecycleShape(arguments ...hcl.Argument) *hcl.Shape {
	return &hcl.Shape{Type: "lifecycle", Once: true, Arguments: arguments, Doc: "Steers how the block is planned."}
}

// withConditions lets a lifecycle block hold conditions.
func withConditions(lifecycle *hcl.Shape) *hcl.Shape {
	postcondition := conditionShape("postcondition", `What must be true of the result, which is "self".`)
	lifecycle.Blocks = append(lifecycle.Blocks, preconditionShape(), postcondition)
	return lifecycle
}

func resourceShape() *hcl.Shape {
	lifecycle := withConditions(lifecycleShape(
		hcl.Argument{Name: "create_before_destroy", Doc: "Whether a replacement is made before the old object goes."},
		hcl.Argument{Name: "prevent_destroy", Doc: "Whether to refuse a plan that destroys it, for as long as this block is there."},
		hcl.Argument{Name: "ignore_changes", Notation: hcl.Expressions, Doc: `The arguments whose edits are left out, or "all".`},
		hcl.Argument{Name: "replace_triggered_by", Notation: hcl.Expressions, Doc: "The resources whose changes replace this one."},
		hcl.Argument{Name: "destroy", Doc: "If false, the object is forgotten where it would be destroyed."},
		enabledArgument,
	))
	lifecycle.Blocks = append(lifecycle.Blocks, &hcl.Shape{
		Type: "action_trigger", Open: true, Doc: "Runs actions around a change (Terraform).",
		Arguments: []hcl.Argument{
			{Name: "events", Required: true, Notation: hcl.Expressions, Doc: "When they run, such as after_create."},
			{Name: "actions", Required: true, Notation: hcl.Expressions, Doc: "The actions, in order."},
			{Name: "condition", Doc: "Whether they run."},
		},
	})
	return &hcl.Shape{Type: "resource", Labels: typeAndName, Open: true, Arguments: metaArguments,
		Blocks: []*hcl.Shape{lifecycle, dynamicShape(), provisionerShape(), connectionShape(), escapeShape()},
		Doc:    "An object that the module creates and owns."}
}

func dataShape() *hcl.Shape {
	return &hcl.Shape{Type: "data", Labels: typeAndName, Open: true, Arguments: metaArguments,
		Blocks: []*hcl.Shape{withConditions(lifecycleShape(enabledArgument)), dynamicShape(), escapeShape()},
		Doc:    "Looks up something that the module does not own."}
}

func ephemeralShape() *hcl.Shape {
	shape := dataShape()
	shape.Type = "ephemeral"
	shape.Doc = "Something that lasts for one run, and is never stored."
	return shape
}

func provisionerShape() *hcl.Shape {
	return &hcl.Shape{Type: "provisioner", Labels: []string{"type"}, Open: true,
		Arguments: []hcl.Argument{
			{Name: "when", Notation: hcl.Expressions, Doc: "create or destroy."},
			{Name: "on_failure", Notation: hcl.Expressions, Doc: "fail or continue."},
		},
		Blocks: []*hcl.Shape{connectionShape(), escapeShape()},
		Doc:    "Runs a command or copies a file when the object is created or destroyed."}
}

func connectionShape() *hcl.Shape {
	return &hcl.Shape{Type: "connection", Open: true, Once: true, Doc: "How provisioners reach the machine."}
}

func callShape() *hcl.Shape {
	return &hcl.Shape{Type: "module", Labels: justName, Open: true,
		Arguments: []hcl.Argument{
			{Name: "source", Required: true, Doc: `Where the module is. A folder starts with "./" or "../".`},
			{Name: "version", Doc: "The versions to accept from a registry."},
			{Name: "providers", Notation: hcl.Expressions, Doc: "The provider configurations that the module gets."},
			{Name: "ignore_nested_deprecations", Doc: "Whether to silence deprecations inside the module (Terraform)."},
			countArgument, forEachArgument, dependsOnArgument,
		},
		Blocks: []*hcl.Shape{lifecycleShape(enabledArgument), escapeShape()},
		Doc:    "Calls another module."}
}

func providerShape() *hcl.Shape {
	return &hcl.Shape{Type: "provider", Labels: justName, Open: true,
		Arguments: []hcl.Argument{
			{Name: "alias", Notation: hcl.Verbatim, Doc: "The name of a further configuration of the provider."},
			{Name: "version", Notation: hcl.Verbatim, Doc: "Deprecated; use required_providers."},
			{Name: "for_each", Doc: "A map or a set of strings, with one configuration for each key (OpenTofu)."},
		},
		Blocks: []*hcl.Shape{dynamicShape(), escapeShape()},
		Doc:    "Configures a provider."}
}

func variableShape() *hcl.Shape {
	return &hcl.Shape{Type: "variable", Labels: justName,
		Arguments: []hcl.Argument{
			typeArgument,
			{Name: "default", Notation: hcl.Verbatim, Doc: "The value if none is given."},
			descriptionArgument, sensitiveArgument,
			{Name: "nullable", Doc: "If false, null stands for the default."},
			ephemeralArgument, deprecatedArgument,
			{Name: "const", Doc: "Whether the value must be known before anything is planned."},
		},
		Blocks: []*hcl.Shape{conditionShape("validation", "What must be true of the value.")},
		Doc:    "An input of the module."}
}

func outputShape() *hcl.Shape {
	return &hcl.Shape{Type: "output", Labels: justName,
		Arguments: []hcl.Argument{
			{Name: "value", Required: true, Doc: "The result."},
			descriptionArgument, sensitiveArgument, ephemeralArgument, dependsOnArgument, deprecatedArgument, typeArgument,
		},
		Blocks: []*hcl.Shape{preconditionShape()},
		Doc:    "A result of the module."}
}

func settingsShape() *hcl.Shape {
	return &hcl.Shape{Type: "terraform",
		Arguments: []hcl.Argument{
			{Name: "required_version", Notation: hcl.Verbatim, Doc: "The versions of Terraform that may run the module."},
			{Name: "experiments", Notation: hcl.Expressions, Doc: "The experimental features to turn on."},
			{Name: "language", Notation: hcl.Expressions, Doc: "The edition of the language."},
		},
		Blocks: []*hcl.Shape{
			{Type: "required_providers", Open: true, Other: hcl.Verbatim, Doc: "The source and the versions of each provider."},
			{Type: "backend", Labels: []string{"type"}, Open: true, Doc: "Where the state is kept."},
			{Type: "cloud", Open: true, Doc: "The service that keeps the state and runs the plans."},
			{Type: "state_store", Labels: []string{"type"}, Open: true, Doc: "The provider that keeps the state (Terraform)."},
			{Type: "encryption", Open: true, Doc: "How the state and the plans are encrypted (OpenTofu)."},
			{Type: "provider_meta", Labels: []string{"provider"}, Open: true, Doc: "What the module tells a provider of itself."},
		},
		Doc: "Settings of the whole module."}
}

func languageShape() *hcl.Shape {
	return &hcl.Shape{Type: "language",
		Arguments: []hcl.Argument{
			{Name: "edition", Notation: hcl.Expressions, Doc: "The edition of the language."},
			{Name: "experiments", Notation: hcl.Expressions, Doc: "The experimental features to turn on."},
		},
		Blocks: []*hcl.Shape{
			{Type: "compatible_with", Open: true, Once: true, Other: hcl.Verbatim,
				Doc: "The versions of each tool that may run the module."},
		},
		Doc: "The language that the module is written in (OpenTofu)."}
}

func movedShape() *hcl.Shape {
	return &hcl.Shape{Type: "moved",
		Arguments: []hcl.Argument{
			{Name: "from", Required: true, Notation: hcl.Expressions, Doc: "The old address."},
			{Name: "to", Required: true, Notation: hcl.Expressions, Doc: "The new address."},
		},
		Doc: "Keeps an object whose address has changed."}
}

func removedShape() *hcl.Shape {
	lifecycle := lifecycleShape(hcl.Argument{Name: "destroy", Doc: "If false, the object is forgotten and not destroyed."})
	return &hcl.Shape{Type: "removed",
		Arguments: []hcl.Argument{{Name: "from", Required: true, Notation: hcl.Expressions, Doc: "The address that is gone."}},
		Blocks:    []*hcl.Shape{lifecycle, provisionerShape(), connectionShape()},
		Doc:       "Says what becomes of an object whose block is gone."}
}

func importShape() *hcl.Shape {
	return &hcl.Shape{Type: "import",
		Arguments: []hcl.Argument{
			{Name: "to", Required: true, Notation: hcl.Expressions, Doc: "The resource that takes the object."},
			{Name: "id", Doc: "The id of the object."},
			{Name: "identity", Doc: "The attributes that identify the object, in the place of an id."},
			forEachArgument, providerArgument,
		},
		Doc: "Takes over an object that exists already."}
}

func checkShape() *hcl.Shape {
	data := dataShape()
	data.Once = true
	return &hcl.Shape{Type: "check", Labels: justName,
		Blocks: []*hcl.Shape{data, conditionShape("assert", "What should be true. It only warns.")},
		Doc:    "Assertions that are tested after each plan and apply."}
}

func actionShape() *hcl.Shape {
	return &hcl.Shape{Type: "action", Labels: typeAndName, Open: true,
		Arguments: []hcl.Argument{countArgument, forEachArgument, providerArgument},
		Blocks:    []*hcl.Shape{{Type: "config", Open: true, Once: true, Doc: "The arguments of the action."}},
		Doc:       "An operation that a resource's lifecycle can trigger (Terraform)."}
}
