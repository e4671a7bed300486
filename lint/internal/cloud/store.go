package cloud

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// store makes dir hold the given schema files, by type name, and counts in result what that took. A nil text keeps
// the old file. Files that no pull wrote are never touched. Every new text is written in full before any is renamed
// into place, so that a full disk leaves the old ones.
func store(dir string, texts map[string][]byte, result *Pulled, printable func(string) string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dir, ".pull-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)

	var staged []string
	current := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		file := fileName(name)
		text := texts[name]
		current[strings.ToLower(file)] = true
		if text == nil {
			continue
		}
		old := readPulled(filepath.Join(dir, file))
		_, err := os.Lstat(filepath.Join(dir, file))
		switch {
		case bytes.Equal(old, text):
			result.Unchanged++
		case old == nil && !errors.Is(err, fs.ErrNotExist):
			result.Skipped[printable(name)] = file + " was not written by a pull, and is kept"
		default:
			if err := os.WriteFile(filepath.Join(staging, file), text, 0o666); err != nil {
				return err
			}
			staged = append(staged, file)
		}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, file := range staged {
		if err := os.Rename(filepath.Join(staging, file), filepath.Join(dir, file)); err != nil {
			return err
		}
		result.Written++
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if !current[strings.ToLower(entry.Name())] && isStale(path) {
			if err := os.Remove(path); err != nil {
				return err
			}
			result.Removed++
		}
	}
	return nil
}

// fileName spells a type's name so that it stays in the folder, whatever the cloud calls it.
func fileName(typeName string) string {
	parts := strings.Split(typeName, "::")
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(url.QueryEscape(part), ".", "%2E")
	}
	if parts[0] == "" {
		parts[0] = "%"
	}
	return strings.Join(parts, ".") + ".json"
}

// readPulled returns the text of a file that a pull wrote, and nil for any other file.
func readPulled(path string) []byte {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := os.ReadFile(path)
	var file struct {
		Pulled string `json:"x-pulled"`
	}
	// One that is no longer JSON, after a bad merge say, is known by its first lines.
	_ = json.Unmarshal(text, &file)
	if file.Pulled == "" && !bytes.HasPrefix(text, []byte(pulledHeader)) {
		return nil
	}
	return text
}

// isStale reports whether a file was pulled and still has the name that the pull gave it. Under another name it is
// someone's copy, and is kept.
func isStale(path string) bool {
	var file struct{ TypeName string }
	return json.Unmarshal(readPulled(path), &file) == nil && fileName(file.TypeName) == filepath.Base(path)
}
