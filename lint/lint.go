// Package lint is the stack-lint command, for programs that embed it.
package lint

import (
	"context"
	"io"

	"stack-lint/lint/internal/cli"
)

// Process is what a run sees of the world. A nil field is an empty one.
type Process struct {
	// Dir is the current folder. Empty means that of the program.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(name string) string
}

// Run runs stack-lint with the arguments that follow the program's name. It
// returns the exit status: 0 for a pass, 1 for findings, and 2 if it could not
// do what was asked.
func Run(ctx context.Context, args []string, process Process) int {
	return cli.Run(ctx, args, cli.Process(process))
}
