package model

import (
	"stack-lint/internal/value"
)

// Repeat makes one definition stand for any number of resources, its instances.
type Repeat struct {
	// Over is the expression that decides which instances there are, such as a count.
	Over *Expr
	// Instances lists them for the value of Over. It gives at least one, so that the definition is checked even where
	// it makes nothing, or Over is faulty.
	Instances func(scope Scope, over *value.Value) []Instance
}

// An Instance is one of the resources that a repeated definition makes.
type Instance struct {
	// Key is the last Step.Key of its address, such as `[0]`. It is empty for the only instance of a definition that is
	// just switched on or off.
	Key string
	// Index is the key as a value. It is nil where Key is empty, and Unknown for a Sample or the Rest.
	Index *value.Value
	// Exists is a boolean, an Unknown where the files do not decide whether there is such an instance, or Failed.
	Exists *value.Value
	// Bound are the names that its definition may read. See Scope.Bound.
	Bound []value.Field
	// Sample marks the stand-in of a definition that makes nothing, which is only there to be checked.
	Sample bool
	// Rest marks the one that stands for all the instances whose keys are not known.
	Rest bool
}
