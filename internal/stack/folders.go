package stack

import "stack-lint/internal/source"

// Folders tells discovery about a platform whose module is all the templates in a folder. The Template of such a stack
// is the folder.
//
// A repository may have thousands of these files, and each is looked at to find the callers of one. So no function here
// may cost as much as a parse, and all must work on a file with a syntax error.
type Folders struct {
	// IsTemplate tells by its path whether a file is a part of its folder's module.
	IsTemplate func(path string) bool
	// Calls returns the folders of the modules that a template calls, as absolute paths.
	Calls func(template *source.File) []string
	// Outline scans a template or an environment.
	Outline func(file *source.File) Outline
	// UseOf tells by its path what an environment is for. The path is relative to the project, with forward slashes.
	UseOf func(path string) EnvironmentUse
	// IsSample tells by its name a folder whose modules only show or test how another is called.
	IsSample func(name string) bool
	// IsLoose tells a folder whose files are no module, but parts that a test puts together, or another tool's.
	IsLoose func(dir string, files source.Reader) bool
	// Companion tells by its path a file that belongs with modules, and is neither a template nor an environment.
	// If its edit can change a stack in a way that no plan shows, unplanned says so.
	Companion func(path string) (is bool, unplanned string)
	// Completed is given the companions of a project. It returns the folders of the modules to which their tool adds
	// declarations, each as an absolute path or as the end of one.
	Completed func(companions []*source.File) []string

	// Downloads are the names of the folders in which tools keep other people's modules. Nothing in them is discovered or
	// reported, and an old version that lacks them has those of the new.
	Downloads []string
	// LockFile is the name of a file that a tool writes beside a module. It is often kept out of git.
	LockFile string
}

// An Outline is what a quick scan finds in a file.
type Outline struct {
	// Names are the parameters that a template declares, or that an environment sets.
	Names []string
	// Deployed marks a template that says where its stack is kept, and so is a root whoever calls it.
	Deployed bool
}

// An EnvironmentUse says how an environment takes part in deployments.
type EnvironmentUse uint8

// The uses.
const (
	// OwnDeployment is for the values of one stack.
	OwnDeployment EnvironmentUse = iota
	// Automatic is read with the module in its folder, without being named. Elsewhere it is an OwnDeployment.
	Automatic
	// Shared goes before each of the other environments in and under its folder.
	Shared
	// NotDeployed is a sample, or the input of a test.
	NotDeployed
)
