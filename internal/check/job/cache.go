package job

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"stack-lint/internal/memo"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/workspace"
	"stack-lint/schema"
)

// A Cache keeps the last result of each stack from one snapshot of a workspace to the next, so that an edit costs only
// the stacks that read the edited file. The zero Cache is ready to use, and it is safe for concurrent use.
type Cache struct {
	// results is keyed by the stack's name, template and environments.
	results memo.Table[string, cachedResult]
	// recent are the stacks that were analysed last, and so are being edited, with the latest first.
	recent     []*recentStack
	recentLock sync.Mutex
}

// A recentStack keeps its old version, which is too large to keep for every stack.
type recentStack struct {
	key    string
	inputs inputs
	old    stack.KeptOld
}

// mostRecent is enough for the deployments of one template.
const mostRecent = 4

// cachedResult holds for as long as the inputs, and the files that were read, stay the same.
type cachedResult struct {
	inputs inputs
	// configs is what Job.configsOf gave for the result.
	configs map[string]*source.File
	*Result
}

// inputs is all that a result depends on, but for the files that the analysis reads. Whatever is added to a job's
// request must show here.
type inputs struct {
	settings string
	types    schema.Provider
	// config is here because findings may point into it.
	config *source.File
}

func (j *Job) inputs() inputs {
	settings := fmt.Sprintf("%s %d %v %v %q %s",
		j.Platform.Name, j.Release, j.Inferred, j.Request.Unedited, j.Parameters, j.Old.Commit)
	if j.isFragment {
		settings += " fragment"
	}
	if j.described != nil {
		settings += " as " + j.described.Name
	}
	if j.former != nil {
		settings += " from " + j.former.Name
	}
	if old := j.Request.Old; old != nil {
		settings += fmt.Sprintf("%q %q %q", old.Template, old.Environments, old.Parameters)
	}
	return inputs{settings: settings, types: j.Request.Types, config: j.Entry().File}
}

// cacheable reports whether a change of the job's old version or of its types would show in its inputs.
func (j *Job) cacheable() bool {
	oldIsFixed := j.Request.Old == nil || j.Old.Commit != "" && !j.hasStandIns
	typesCompare := j.Request.Types == nil || reflect.ValueOf(j.Request.Types).Comparable()
	return oldIsFixed && typesCompare
}

// resultOf analyses a prepared job, unless the cache has a result that still holds.
func (c *Cache) resultOf(j *Job) *Result {
	if !j.cacheable() {
		return j.analyse(nil)
	}
	key := fmt.Sprintf("%q %q %q", j.Name, j.Template, j.Environments)
	inputs := j.inputs()
	kept, known := c.results.Get(key)
	sameInputs := known && kept.inputs == inputs && maps.Equal(kept.configs, j.configsOf(kept.Result))
	if sameInputs && workspace.Unchanged(j.project().Files, kept.Reads) {
		return kept.Result
	}
	var keptOld *stack.KeptOld
	if j.selection.Purpose == ForEditor {
		keptOld = c.keptOld(key, inputs)
	}
	result := j.analyse(keptOld)
	if len(j.Old.Failures()) == 0 {
		c.results.Set(key, cachedResult{inputs, j.configsOf(result), result})
	}
	return result
}

func (c *Cache) keptOld(key string, inputs inputs) *stack.KeptOld {
	c.recentLock.Lock()
	defer c.recentLock.Unlock()
	recent := &recentStack{key: key, inputs: inputs}
	if at := slices.IndexFunc(c.recent, func(r *recentStack) bool { return r.key == key }); at >= 0 {
		if c.recent[at].inputs == inputs {
			recent = c.recent[at]
		}
		c.recent = slices.Delete(c.recent, at, at+1)
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), mostRecent-1)], 0, recent)
	return &recent.old
}

// Paths returns the set of the files that the kept analyses have read or looked for.
func (c *Cache) Paths() map[string]bool {
	paths := map[string]bool{}
	for _, kept := range c.results.All() {
		for path := range kept.Reads {
			paths[path] = true
		}
	}
	return paths
}
