package evaluate

import (
	"path/filepath"

	"stack-lint/internal/model"
	"stack-lint/internal/platform/terraform/config"
	"stack-lint/internal/platform/terraform/functions"
	"stack-lint/internal/stack/eval"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// These are the references that give a value by themselves. Link reports the names that are not declared.
var (
	variableReference = lazy(readVariable)
	localReference    = lazy(func(c *model.Call) *value.Value { return orFailed(c.Local(c.Expr.Name, c.Span())) })
	contextReference  = lazy(readContext)
	// instanceName is count, each or self.
	instanceName = lazy(func(c *model.Call) *value.Value { return orFailed(c.Bound(c.Expr.Name)) })
	boundName    = lazy(readBound)
	// blockReference names a resource, a data source or a module call. It is always the start of a traversal.
	blockReference = &model.Function{}
)

func orFailed(v *value.Value) *value.Value {
	if v == nil {
		return value.Of(value.Failed)
	}
	return v
}

func readVariable(c *model.Call) *value.Value {
	if c.Template().Parameters.Get(c.Expr.Name) == nil {
		return value.Of(value.Failed)
	}
	v := c.Parameter(value.NewString(c.Expr.Name), c.Span())
	if eval.Circular(v) {
		return reportCycle(c.Scope, c.Span(), "variable "+model.Quote(c.Expr.Name))
	}
	return v
}

// readBound reads a name that a loop gives, or one of the values of a template file.
func readBound(c *model.Call) *value.Value {
	if v := c.Bound(c.Expr.Name); v != nil {
		return v
	}
	return value.Of(value.Failed)
}

// contextNames lists what path, terraform and tofu have.
var contextNames = []string{
	"path.cwd", "path.module", "path.root",
	"terraform.applying", "terraform.env", "terraform.workspace", "tofu.applying", "tofu.workspace",
}

// readContext gives paths as they are when Terraform runs in the root's folder.
func readContext(c *model.Call) *value.Value {
	s := stackOf(c.Scope)
	switch c.Expr.Name {
	case "path.module":
		relative, _ := filepath.Rel(config.ModuleOf(s.Root().Template).Dir, config.ModuleOf(s.Template).Dir)
		folder := value.NewString(filepath.ToSlash(relative)).At(c.Span())
		if s.Owner != nil {
			folder.Made = value.NewList(s.Owner.Resolution().Target)
		}
		return folder
	case "path.cwd":
		return functions.RootFolder().At(c.Span())
	case "path.root":
		return value.NewString(".").At(c.Span())
	case "terraform.workspace", "terraform.env", "tofu.workspace":
		term := value.Term{Op: value.Parameter, Name: "the workspace", Usual: "default"}
		return value.NewUnknown(schema.String, term).At(c.Span())
	case "terraform.applying", "tofu.applying":
		return value.NewUnknown(schema.Boolean, value.Term{Op: value.Parameter, Name: "the phase"}).At(c.Span())
	}
	return value.Of(value.Failed)
}
