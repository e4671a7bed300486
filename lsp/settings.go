package lsp

import (
	"bytes"
	"encoding/json"
	"fmt"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"stack-lint/internal/editor"
)

const settingsSection = "stackLint"

// parseSettings reads the settings, with or without their section around them. It returns nil if there are none.
func parseSettings(raw []byte) (*editor.Settings, error) {
	var outer map[string]json.RawMessage
	if json.Unmarshal(raw, &outer) != nil || outer == nil {
		return nil, nil
	}
	if inner, ok := outer[settingsSection]; ok {
		return parseSettings(inner)
	}
	var parsed editor.Settings
	if bytes.Equal(outer["environments"], []byte("[]")) { // Lua's empty table
		delete(outer, "environments")
		raw, _ = json.Marshal(outer) // it was just read from JSON
	}
	if json.Unmarshal(raw, &parsed) != nil {
		return nil, fmt.Errorf(`the %s settings are ignored: base and platform must be strings, and environments like {"stack.yaml": ["env.yaml"]}`, settingsSection)
	}
	return &parsed, nil
}

// applySettings sets those of a workspace folder, or with no folder those of all the rest.
func (s *server) applySettings(folder string, raw []byte) {
	parsed, err := parseSettings(raw)
	if err != nil {
		s.complain(err)
	}
	if parsed != nil && s.state.configure(folder, *parsed) {
		s.said.Clear()
		s.scheduler.changed("")
	}
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	if parsed, _ := parseSettings(params.Settings); parsed != nil || !s.client.Workspace.Configuration {
		s.applySettings("", params.Settings)
	}
	s.pullSettings()
}

// pullSettings asks the editor for the settings of each folder, if it can be asked.
func (s *server) pullSettings() {
	if !s.client.Workspace.Configuration {
		return
	}
	folders := append([]string{""}, s.state.folderPaths()...)
	params := &protocol.ConfigurationParams{}
	for _, folder := range folders {
		item := protocol.ConfigurationItem{Section: new(settingsSection)}
		if folder != "" {
			item.ScopeURI = new(uri.File(folder))
		}
		params.Items = append(params.Items, item)
	}
	pull := s.pulls.Add(1)
	go func() {
		var answers []protocol.LSPAny
		if !s.ask(protocol.MethodWorkspaceConfiguration, params, &answers) || len(answers) != len(folders) {
			return
		}
		s.applying.Lock()
		defer s.applying.Unlock()
		for i := 0; i < len(folders) && s.pulls.Load() == pull; i++ {
			s.applySettings(folders[i], answers[i])
		}
	}()
}
