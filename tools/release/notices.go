package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/licensecheck"
)

// A component is other people's code that is linked into the programs: a module, or Go's own library.
// Its exported fields are for text/NOTICES.txt.
type component struct {
	Path, Version string
	// Source is where to get its code, which the MPL requires us to say.
	Source string
	// Licences are the SPDX names of those that were recognised in its files.
	Licences []string

	root string
	// folders are searched for licences. They are relative to root.
	folders map[string]bool
}

// notices returns the legal files for a target's programs, and the SPDX expression of the whole.
// What is linked in is asked of Go, so a new module needs no entry anywhere.
func (r *release) notices(t target) (legal files, expression string, err error) {
	listing, err := output(r.goFor(t, "list", "-deps", "-json=Dir,Module", "./cmd/..."))
	if err != nil {
		return nil, "", err
	}
	components, err := linkedModules(listing)
	if err != nil {
		return nil, "", err
	}
	library, err := r.goLibrary()
	if err != nil {
		return nil, "", err
	}
	components = append([]*component{library}, components...)

	if legal, err = r.tracked("LICENSE"); err != nil {
		return nil, "", err
	}
	names := []string{"Apache-2.0"}
	for _, each := range components {
		texts, err := each.readLicences()
		if err != nil {
			return nil, "", err
		}
		legal.add("licenses/"+each.Path, texts)
		names = append(names, each.Licences...)
	}
	legal["NOTICES.txt"] = text("NOTICES.txt", components)
	slices.Sort(names)
	return legal, strings.Join(slices.Compact(names), " AND "), nil
}

// linkedModules reads the packages that "go list -json" printed, and returns their modules, except for ours.
func linkedModules(listing string) ([]*component, error) {
	byPath := map[string]*component{}
	for packages := json.NewDecoder(strings.NewReader(listing)); packages.More(); {
		var pkg struct {
			Dir    string
			Module *struct {
				Path, Version, Dir string
				Main               bool
			}
		}
		if err := packages.Decode(&pkg); err != nil {
			return nil, err
		}
		module := pkg.Module
		if module == nil || module.Main {
			continue
		}
		if byPath[module.Path] == nil {
			byPath[module.Path] = &component{
				Path:    module.Path,
				Version: module.Version,
				Source:  sourceOf(module.Path),
				root:    module.Dir,
				folders: map[string]bool{".": true},
			}
		}
		// A package that was copied into a module may have a licence of its own.
		within, err := filepath.Rel(module.Dir, pkg.Dir)
		if err != nil {
			return nil, err
		}
		for folder := filepath.ToSlash(within); folder != "."; folder = path.Dir(folder) {
			byPath[module.Path].folders[folder] = true
		}
	}
	byName := func(a, b *component) int { return strings.Compare(a.Path, b.Path) }
	return slices.SortedFunc(maps.Values(byPath), byName), nil
}

// sourceOf returns the address of a module's code. On GitHub, what follows the repository's name is no page.
func sourceOf(module string) string {
	parts := strings.Split(module, "/")
	if parts[0] == "github.com" && len(parts) > 3 {
		parts = parts[:3]
	}
	return "https://" + strings.Join(parts, "/")
}

func (r *release) goLibrary() (*component, error) {
	settings, err := output(r.goCommand("env", "GOVERSION", "GOROOT"))
	if err != nil {
		return nil, err
	}
	version, root, _ := strings.Cut(settings, "\n")
	// Homebrew keeps the licence one folder up.
	if filepath.Base(root) == "libexec" {
		root = filepath.Dir(root)
	}
	library := &component{Path: "go", Version: version, Source: "https://go.dev", root: root}
	library.folders = map[string]bool{".": true}
	return library, nil
}

var legalFileName = regexp.MustCompile(`(?i)^((un)?licen[cs]e|notice|copying|copyright|patents)`)

// readLicences returns a component's legal files, and records which licences they hold.
// It is an error if none is recognised: such code must not be shipped unread.
func (c *component) readLicences() (files, error) {
	texts := files{}
	for folder := range c.folders {
		entries, err := os.ReadDir(filepath.Join(c.root, folder))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !legalFileName.MatchString(entry.Name()) || path.Ext(entry.Name()) == ".go" {
				continue
			}
			name := path.Join(folder, entry.Name())
			data, err := os.ReadFile(filepath.Join(c.root, name))
			if err != nil {
				return nil, err
			}
			texts[name] = file{data: data}
			for _, match := range licensecheck.Scan(data).Match {
				// Go's grant of patents is recognised too, but is no licence and has no SPDX name.
				if !strings.HasPrefix(match.ID, "GooglePatent") {
					c.Licences = append(c.Licences, match.ID)
				}
			}
		}
	}
	if len(c.Licences) == 0 {
		return nil, fmt.Errorf("%s has no licence that is recognised, in %s", c.Path, c.root)
	}
	slices.Sort(c.Licences)
	c.Licences = slices.Compact(c.Licences)
	return texts, nil
}
