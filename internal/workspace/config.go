package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack/rules"
	"stack-lint/internal/workspace/project"
)

// A ConfigError is a fault in a configuration file or a schema file. It stops a check, unlike a finding.
type ConfigError struct {
	Span    source.Span
	Message string
}

func (e *ConfigError) Error() string {
	if !e.Span.Valid() {
		return e.Message
	}
	at := e.Span.File.Position(int(e.Span.Start))
	return fmt.Sprintf("%s:%d:%d: %s", e.Span.File.Path, at.Line, at.Column, e.Message)
}

type configResult struct {
	config *project.Config
	err    error
}

// ConfigIn returns the nearest configuration at or above a folder. If there is none, or there is an error, it
// returns an empty one and never nil.
func (s *Snapshot) ConfigIn(dir string) (*project.Config, error) {
	result := s.configs.GetOrCompute(dir, func() configResult {
		config, err := s.findConfig(dir)
		if config == nil {
			config = &project.Config{}
		}
		return configResult{config, err}
	})
	return result.config, result.err
}

// ConfigOf returns the configuration that governs a file. Its faults are reported when the file is checked.
func (s *Snapshot) ConfigOf(path string) *project.Config {
	config, _ := s.ConfigIn(source.Dir(path))
	return config
}

// Excluded reports whether a file's configuration excludes it.
func (s *Snapshot) Excluded(path string) bool { return s.ConfigOf(path).Excludes(path) }

func (s *Snapshot) findConfig(dir string) (*project.Config, error) {
	if s.Workspace.Options.Isolated {
		return nil, nil
	}
	file, err := s.readConfig(filepath.Join(dir, project.ConfigName))
	switch {
	case err == nil:
		return s.Workspace.cachedConfig(file)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case isTopFolder(dir):
		return nil, nil
	}
	return s.ConfigIn(filepath.Dir(dir))
}

func (s *Snapshot) readConfig(path string) (*source.File, error) {
	if !s.Exists(path) && !s.hasInGitOnly(path) {
		// Passing over it would silently turn off what it protects.
		if misnamed := strings.TrimSuffix(path, ".yaml") + ".yml"; s.Exists(misnamed) {
			start := source.NewFile(misnamed, "").Span(0, 0)
			return nil, &ConfigError{start, "this file is not read; rename it to " + project.ConfigName}
		}
		return nil, fs.ErrNotExist
	}
	if top := s.checkoutOf(filepath.Dir(path)); top != "" {
		return s.wholeCheckout(top).Files.Read(path)
	}
	return s.Read(path)
}

func (w *Workspace) cachedConfig(file *source.File) (*project.Config, error) {
	if config, known := w.configs.Get(file.Path); known && source.Same(config.File, file) {
		return config, nil
	}
	config, err := ParseConfig(file)
	if err != nil {
		return nil, err
	}
	w.configs.Set(file.Path, config)
	return config, nil
}

// ParseConfig reads a configuration file. Its first fault is returned as a *ConfigError.
func ParseConfig(file *source.File) (*project.Config, error) {
	config, fault := project.ReadConfig(file, RuleNames())
	if fault != nil {
		return nil, &ConfigError{fault.Span, fault.Text()}
	}
	return config, nil
}

// RuleNames returns the rules that a configuration or a comment may name.
func RuleNames() []string {
	return moreslices.Map(rules.All(), func(rule *rules.Rule) string { return rule.Name })
}
