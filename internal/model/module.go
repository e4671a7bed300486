package model

import (
	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/value"
)

// A Module is what one stack is declared by: a template in one file, or the files of a folder. It depends on
// nothing but those files and never changes, so every stack and every version that has the same files shares it.
type Module struct {
	// Docs are the module's files. Doc is the first, which takes the findings that have no place of their own.
	Docs []*syntax.Document
	Doc  *syntax.Document
	// Language is nil if the file cannot be read as a template; Findings says why.
	Language *Language
	// Version is where the version is written, if it is.
	Version     source.Span
	Description string

	Parameters Table[*Parameter]
	Conditions Table[*Condition]
	Locals     Table[*Local]
	Resources  Table[*Resource]
	Outputs    Table[*Output]
	// Mappings is the section of look-up tables, or nil.
	Mappings *value.Value
	// Moves say which old resources are the same as new ones at other addresses.
	Moves []Move
	// Details is what only the platform knows of the module. The core never looks into it.
	Details any
	// Loops lists what repeats resources, outer ones first.
	Loops []Loop

	// References lists every name that is spelt out in a call, a type or a resource's keys, in any branch.
	References []Reference
	// Includes lists the files that are read with the template, whichever branches are taken.
	Includes []Reference
	// ComputedNames is set when a parameter's name is itself computed.
	ComputedNames bool
	// Incomplete is set when a section could not be read, so that declarations may be missing.
	Incomplete bool
	// Transform says how far something rewrites the template before the engine reads it.
	Transform Transform
	// MayDeclare reports whether a transform may add a parameter or a resource of a name,
	// or a faulty line was meant to. It may be nil.
	MayDeclare func(name string) bool
	Findings   []Diagnostic
	// Upfront are the Findings that count as soon as the template is sent along with a stack, used or not.
	Upfront []Diagnostic

	// Unrolls is set when the declarations depend on values, so that each stack reads the file again with its own.
	Unrolls bool
	// Unroll does that reading. The reader sets it along with Unrolls.
	Unroll func(evaluate func(*Expr) *value.Value) *Module
	// Evaluate gives Language.Prepare the value of a node that reads no resource.
	// The value is nil if it depends on a stack, and the module is being read without one.
	Evaluate func(n *syntax.Node) *value.Value
}

// Lacks reports whether a name that the template does not declare is surely not there.
func (t *Module) Lacks(name string) bool { return t.MayDeclare == nil || !t.MayDeclare(name) }

// Transform is the extent of a rewriting that cannot be followed offline.
type Transform uint8

// The extents.
const (
	NoTransform Transform = iota
	// AddsNames may declare further resources, and leaves those of known types as they are.
	AddsNames
	// RewritesAll may change anything.
	RewritesAll
)

// Loop declares resources once for each item of a collection.
type Loop struct {
	Name string
	// Collection is a list. If it is not wholly known, one copy of the resources stands for all.
	Collection *value.Value
	Resources  []string
}
