package lsp

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"go.lsp.dev/protocol"

	"stack-lint/internal/authoring/answer"
	"stack-lint/internal/editor"
)

// publisher keeps the editor's diagnostics up to date. It remembers what it has
// sent, so that it sends a file's diagnostics only when they change, and clears
// them when the file is no longer checked. Only the scheduler's goroutine uses it.
type publisher struct {
	*server
	// shown is what the editor has, by path.
	shown map[string]*protocol.PublishDiagnosticsParams
	// checked are the snapshots that the last full check read.
	checked []*editor.Snapshot
	// plans are the digests of that check's plans.
	plans []uint64
	// previews has the messages of each file's last preview.
	previews map[string][]string
}

// findings are the outcome of checking some open files.
type findings struct {
	// byPath has an entry, maybe empty, for each open file of ours.
	byPath    map[string]*protocol.PublishDiagnosticsParams
	snapshots []*editor.Snapshot
	plans     []uint64
}

// publishOnly checks some files, and publishes their own diagnostics.
func (p *publisher) publishOnly(ctx context.Context, paths []string) {
	open := p.state.openDocuments()
	paths = slices.DeleteFunc(paths, func(path string) bool { return open[path] == nil })
	maps.DeleteFunc(p.previews, func(path string, _ []string) bool { return open[path] == nil })
	paths = slices.DeleteFunc(paths, func(path string) bool { return p.preview(ctx, path) })
	found := p.check(ctx, paths)
	if ctx.Err() != nil {
		return
	}
	for _, path := range paths {
		if params := found.byPath[path]; params != nil {
			p.publish(path, params)
		}
	}
}

// preview publishes the quick findings of a file whose check is slow, and reports whether it is such a file.
// If they are the same as before, nothing is sent, so that the other findings do not flicker.
func (p *publisher) preview(ctx context.Context, path string) bool {
	v, err := p.state.view(p.state.projectDir(path))
	if err != nil {
		return false
	}
	defer v.release()
	diagnostics, ok := v.Preview(ctx, path)
	if !ok {
		return false
	}
	messages := convert(diagnostics, func(d answer.Diagnostic) string { return d.Message })
	if ctx.Err() == nil && !slices.Equal(messages, p.previews[path]) {
		p.previews[path] = messages
		params := (&findings{byPath: map[string]*protocol.PublishDiagnosticsParams{}}).entry(v, path)
		params.Diagnostics = convert(diagnostics, func(d answer.Diagnostic) protocol.Diagnostic { return p.diagnostic(v, d) })
		p.publish(path, params)
	}
	return true
}

// publishAll publishes the diagnostics of every stack that an open file is part of, and clears all others.
func (p *publisher) publishAll(ctx context.Context) {
	p.state.reread()
	found := p.check(ctx, slices.Sorted(maps.Keys(p.state.openDocuments())))
	if ctx.Err() != nil {
		return
	}
	for _, path := range slices.Sorted(maps.Keys(found.byPath)) {
		p.publish(path, found.byPath[path])
	}
	for path, old := range p.shown {
		if found.byPath[path] != nil {
			continue
		}
		delete(p.shown, path)
		if len(old.Diagnostics) > 0 {
			p.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: old.URI})
		}
	}
	if !slices.Equal(found.plans, p.plans) {
		p.refreshPlan()
	}
	p.checked = found.snapshots
	p.plans = found.plans
	p.watcher.follow(convert(p.checked, (*editor.Snapshot).Inputs))
}

func (p *publisher) publish(path string, params *protocol.PublishDiagnosticsParams) {
	if p.shown == nil {
		p.shown = map[string]*protocol.PublishDiagnosticsParams{}
	}
	if !reflect.DeepEqual(p.shown[path], params) {
		p.shown[path] = params
		if !p.client.TextDocument.PublishDiagnostics.VersionSupport {
			params = &protocol.PublishDiagnosticsParams{URI: params.URI, Diagnostics: params.Diagnostics}
		}
		p.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

// refreshPlan has the editor ask again for the code lenses or inlay hints that show the plan.
func (p *publisher) refreshPlan() {
	switch workspace := p.client.Workspace; {
	case p.client.showsLenses() && workspace.CodeLens.RefreshSupport:
		go p.call(protocol.MethodWorkspaceCodeLensRefresh, nil, nil)
	case !p.client.showsLenses() && workspace.InlayHint.RefreshSupport:
		go p.call(protocol.MethodWorkspaceInlayHintRefresh, nil, nil)
	}
}

// stale reports whether something that the last full check read has changed on disk.
func (p *publisher) stale() bool { return slices.ContainsFunc(p.checked, (*editor.Snapshot).Stale) }

// check checks some files, each in the project that it belongs to.
func (p *publisher) check(ctx context.Context, paths []string) *findings {
	byProject := map[string][]string{}
	for _, path := range paths {
		projectDir := p.state.projectDir(path)
		byProject[projectDir] = append(byProject[projectDir], path)
	}
	found := &findings{byPath: map[string]*protocol.PublishDiagnosticsParams{}}
	for _, projectDir := range slices.Sorted(maps.Keys(byProject)) {
		p.warnOfFailure(ctx, p.checkProject(ctx, projectDir, byProject[projectDir], found))
	}
	return found
}

func (p *publisher) checkProject(ctx context.Context, projectDir string, paths []string, found *findings) error {
	v, err := p.state.view(projectDir)
	if err != nil {
		return err
	}
	defer v.release()
	found.snapshots = append(found.snapshots, v.Snapshot)
	report, err := v.Check(ctx, paths...)
	for _, path := range paths {
		if _, ours := slices.BinarySearch(report.Files, path); ours {
			found.entry(v, path)
		}
	}
	for _, finding := range report.Diagnostics {
		found.add(v, p.diagnostic(v, finding), finding.Path)
	}
	if report.PlanDigest != 0 {
		found.plans = append(found.plans, report.PlanDigest)
	}
	for _, note := range report.Notes {
		p.once(note, func() {
			params := &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: note}
			p.notify(protocol.MethodWindowLogMessage, params)
		})
	}
	return err
}

// entry returns the diagnostics of a file, and makes an empty list if it has none yet.
func (f *findings) entry(v *view, path string) *protocol.PublishDiagnosticsParams {
	params := f.byPath[path]
	if params == nil {
		params = &protocol.PublishDiagnosticsParams{URI: v.documents.uri(path)}
		if doc := v.documents[path]; doc != nil {
			params.Version.Set(doc.version)
		}
		f.byPath[path] = params
	}
	return params
}

// add adds a diagnostic, unless another project that reaches the same file has already given the same one.
func (f *findings) add(v *view, d protocol.Diagnostic, path string) {
	params := f.entry(v, path)
	same := func(other protocol.Diagnostic) bool { return other.Range == d.Range && other.Message == d.Message }
	if len(f.snapshots) == 1 || !slices.ContainsFunc(params.Diagnostics, same) {
		params.Diagnostics = append(params.Diagnostics, d)
	}
}
