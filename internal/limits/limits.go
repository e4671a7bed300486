// Package limits bounds what one input may cost. Each limit is well above what
// people write: Heat takes templates of up to 512 KiB and CloudFormation of up
// to 1 MB.
package limits

import "time"

const (
	// FileSize is the size in bytes of the largest file that is read.
	FileSize = 4 << 20
	// Depth is how deeply lists and maps may nest in one file, aliases expanded.
	Depth = 200
	// Nodes is how many keys and values one file may hold, aliases expanded.
	Nodes = 500_000
	// ValueSize is how many bytes or items one evaluated value may hold.
	ValueSize = 8 << 20
	// Faults is how many wrong names are reported in one tree of stacks.
	Faults = 1000
	// Nesting is how deeply stacks may nest.
	Nesting = 32
	// Chain is how many named values may depend on each other in a row.
	Chain = 2000
	// Work is about how many bytes the evaluation of one tree of stacks may make.
	Work = 256 << 20
	// SharedWork is about how many bytes of Work the stacks that are checked side by side may hold between them.
	// Past it only two of them go on, and past PairedWork only one. See Gate.
	SharedWork = 96 << 20
	PairedWork = 320 << 20
	// Workers is how many cores are used, however many there are. Each takes a thread, whose stack of some megabytes
	// counts against a limit on the process's memory.
	Workers = 16
	// Resources is how many resources are expanded in one tree of stacks.
	Resources = 100_000
	// PatternTime is how long one pattern may take to match one value.
	PatternTime = 250 * time.Millisecond
	// GitTime is how long git may take to answer one question.
	GitTime = 4 * time.Second
	// GitWalkTime replaces GitTime when git must walk the working tree or the history.
	GitWalkTime = time.Minute
)
