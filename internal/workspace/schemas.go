package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"stack-lint/internal/limits"
	"stack-lint/internal/memo"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/platform"
	"stack-lint/internal/source"
	"stack-lint/internal/types/schemafile"
	"stack-lint/internal/workspace/project"
	"stack-lint/schema"
)

// schemaFolderName is where a project keeps the schema files of its own resource types.
const schemaFolderName = ".stack-lint/schemas"

// SchemaDir returns the folder of the schema files that apply in Options.Dir. If there is
// none, it is where one belongs: beside the configuration, or else at the top of the checkout.
func (s *Snapshot) SchemaDir() (string, error) {
	dir := s.Workspace.Options.Dir
	if found := s.schemaDirOf(dir); found != "" {
		return found, nil
	}
	config, err := s.ConfigIn(dir)
	if err != nil {
		return "", err
	}
	home := cmp.Or(s.checkoutOf(dir), dir)
	if config.File != nil && slices.Contains(s.foldersUpToTop(dir), filepath.Dir(config.File.Path)) {
		home = filepath.Dir(config.File.Path)
	}
	return filepath.Join(home, schemaFolderName), nil
}

// foldersUpToTop lists a folder and those above it that may belong to its project, nearest first.
func (s *Snapshot) foldersUpToTop(dir string) []string {
	checkout := s.checkoutOf(dir)
	folders := []string{dir}
	for dir != checkout && !isTopFolder(dir) {
		dir = filepath.Dir(dir)
		if checkout == "" && isSharedFolder(dir) {
			break
		}
		folders = append(folders, dir)
	}
	return folders
}

// schemaDirOf returns the nearest schema folder at or above a folder, or "".
func (s *Snapshot) schemaDirOf(dir string) string {
	return s.schemaDirs.GetOrCompute(dir, func() string {
		folders := s.foldersUpToTop(dir)
		top := folders[len(folders)-1]
		for _, folder := range folders {
			path := filepath.Join(folder, schemaFolderName)
			// A link may lead elsewhere in the project, but not out of it.
			if s.IsFolder(path) && source.Within(s.realFolder(top), source.RealPath(path)) {
				return path
			}
		}
		return ""
	})
}

// FolderGovernedBy returns the folder whose templates a configuration or a schema file applies to.
// It is not ok for any other path.
func (s *Snapshot) FolderGovernedBy(path string) (folder string, ok bool) {
	if filepath.Base(path) == project.ConfigName && s.Exists(path) {
		return filepath.Dir(path), true
	}
	folder, _, isSchema := strings.Cut(path, filepath.FromSlash("/"+schemaFolderName+"/"))
	if isSchema && s.Exists(path) {
		return cmp.Or(folder, string(filepath.Separator)), true
	}
	return "", false
}

// SchemaFiles lists the schema files that apply in a folder.
func (s *Snapshot) SchemaFiles(dir string) []string {
	if folder := s.schemaDirOf(dir); folder != "" {
		return listSchemas(folder)
	}
	return nil
}

// schemaFolder is a folder of schema files as it was read. The workspace keeps it for as long as they stay the same.
type schemaFolder struct {
	paths []string
	reads memo.Table[string, *source.File]
	// large holds the files that are past limits.FileSize, in place of reads.
	large       memo.Table[string, diskFile]
	set         *schemafile.Set
	diagnostics []model.Diagnostic
	// providers is keyed by platform. Their identity tells an analysis that the types are unchanged.
	providers memo.Table[string, schema.Provider]
}

// schemasIn returns the schema files that apply in a folder, or nil.
func (s *Snapshot) schemasIn(dir string) *schemaFolder {
	folder := s.schemaDirOf(dir)
	if folder == "" {
		return nil
	}
	read := s.schemas.GetOrCompute(folder, func() func() *schemaFolder {
		return sync.OnceValue(func() *schemaFolder { return s.readSchemas(folder) })
	})
	return read()
}

func (s *Snapshot) readSchemas(folder string) *schemaFolder {
	paths := listSchemas(folder)
	s.staleTests.Set(folder, func() bool { return !slices.Equal(listSchemas(folder), paths) })
	kept, known := s.Workspace.schemas.Get(folder)
	if known && slices.Equal(kept.paths, paths) && Unchanged(s, kept.reads.All()) && kept.largeFilesUnchanged(s) {
		return kept
	}
	schemas := &schemaFolder{paths: paths}
	recording := readFunc(func(path string) (*source.File, error) {
		file, err := s.Read(path)
		if errors.Is(err, source.ErrTooLarge) && s.overlay[path] == nil {
			large := diskFile{stamp: s.stamp(path), trusted: s.stamp(path).settled()}
			large.readResult = resultOf(readLarge(path, large.stamp))
			schemas.large.Set(path, large)
			return large.file, large.err
		}
		schemas.reads.Set(path, file)
		return file, err
	})
	set, problems := schemafile.Load(recording, folder, paths, foreignFormats()...)
	schemas.set = set
	schemas.diagnostics = moreslices.Map(problems, func(problem schemafile.Problem) model.Diagnostic {
		d := model.Errorf(model.RuleSchemaFile, problem.Span, "%s", problem.Message)
		if problem.Suggestion != "" {
			d.Names = []string{problem.Name}
			d.Suggestion = problem.Suggestion
		}
		if problem.Doubtful {
			d.Severity = model.Warning
		}
		return d
	})
	s.Workspace.schemas.Set(folder, schemas)
	return schemas
}

// foreignFormats lists the formats of the platforms' own schemas.
func foreignFormats() (formats []schemafile.ForeignFormat) {
	for _, p := range platform.All() {
		if p.ForeignSchema != nil {
			formats = append(formats, schemafile.ForeignFormat{Platform: p.Name, Read: p.ForeignSchema})
		}
	}
	return formats
}

// readLarge reads a regular file that may be a platform's own schema, and so has a limit of its own.
func readLarge(path string, now stamp) (*source.File, error) {
	if now.size > limits.ForeignSchemaSize {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", limits.ForeignSchemaSize>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	// Nothing else has the bytes, and they are too many to copy.
	return source.NewFile(path, unsafe.String(unsafe.SliceData(content), len(content))), nil
}

func (f *schemaFolder) largeFilesUnchanged(s *Snapshot) bool {
	for path, then := range f.large.All() {
		if !then.trusted || then.stamp != s.stamp(path) {
			return false
		}
	}
	return true
}

// asIn returns the folder as it is in an old version, which has the files at some paths.
// A large file has no old version that could be read, and is taken as it is now.
func (f *schemaFolder) asIn(old source.FS, folder string, paths []string) *schemaFolder {
	if slices.Equal(f.paths, paths) && Unchanged(old, f.reads.All()) {
		return f
	}
	read := readFunc(func(path string) (*source.File, error) {
		if large, ok := f.large.Get(path); ok {
			return large.file, large.err
		}
		return old.Read(path)
	})
	set, _ := schemafile.Load(read, folder, paths, foreignFormats()...) // once it is edited, all its faults are shown
	return &schemaFolder{paths: paths, set: set}
}

func listSchemas(folder string) []string {
	var paths []string
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry os.DirEntry, err error) error {
		switch {
		case err == nil && entry.IsDir() && entry.Name()[0] == '.':
			return filepath.SkipDir
		case err != nil || !entry.IsDir() && schemafile.IsSchemaFile(path):
			paths = append(paths, filepath.Clean(path)) // what cannot be listed is reported when it is read
		}
		return nil
	})
	return paths
}
