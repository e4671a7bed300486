// Package project works out what a repository holds, without evaluating any template.
//
// It answers five kinds of question:
//
//   - Which files are templates and environments? See [Walk], [Candidate] and [NewEntry].
//   - How do they go together? An [Index] finds the templates that include a file ([Index.Parents]) and infers
//     the environments that a root template is deployed with ([Index.Pair]).
//     Where a module is a folder, [Index.IsRootModule] and [Index.PairModule] do the same.
//   - What has the user stated? See [ReadConfig] for .stack-lint.yaml and [Directives] for comments.
//   - Which old file is a moved one? See [RenameSearch].
//   - Which revision does the CI system compare with? See [FindBase].
//
// A root is a template that no other includes. An alias is a type name that an environment maps to another type or
// to a template file. Paths are absolute unless a comment says otherwise.
//
// Answers about includes may name too many files, since evaluation has the last word. They must not name too few:
// a stack that is missed is not checked, and an edit that destroys something in it would pass.
package project
