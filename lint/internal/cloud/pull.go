package cloud

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"stack-lint/schema"
)

const parallelRequests = 4

// pulledHeader opens every pulled file, and is what lets a later pull rewrite or remove it.
// Its value is the checksum of the lines below, which spares the linter checking them on every run.
const pulledHeader = "{\n  \"x-pulled\": "

// Pulled says what PullSchemas did.
type Pulled struct {
	Written, Unchanged, Removed int
	// Skipped gives the reason for each type that was listed but not written.
	Skipped map[string]string
}

// PullSchemas writes a schema file into dir for each of the cloud's resource
// types, and removes those of earlier pulls whose types are gone. Nothing is
// touched until every type has been read. Calls of progress do not overlap.
func (c *Client) PullSchemas(ctx context.Context, dir string, progress func(done, total int)) (*Pulled, error) {
	var list struct {
		Types []listedType `json:"resource_types"`
	}
	err := c.get(ctx, "resource_types?with_description=true", &list)
	if err == nil && len(list.Types) == 0 {
		err = errNotHeat
	}
	if err != nil {
		return nil, c.failure("list the resource types", err)
	}

	result, texts := &Pulled{Skipped: map[string]string{}}, map[string][]byte{}
	var mu sync.Mutex
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(parallelRequests)
	for _, listed := range list.Types {
		name := listed.Name
		group.Go(func() error {
			text, skipped, err := c.fetchType(groupCtx, listed)
			if err != nil {
				return c.failure("read the type "+c.printable(name), err)
			}
			mu.Lock()
			defer mu.Unlock()
			if texts[name] = text; text == nil {
				result.Skipped[c.printable(name)] = skipped
			}
			progress(len(texts), len(list.Types))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := c.store(dir, texts, result); err != nil {
		return nil, fmt.Errorf("cannot write the schema files: %w", err)
	}
	return result, nil
}

// fetchType returns a type's schema file, or the reason why the cloud has none.
func (c *Client) fetchType(ctx context.Context, listed listedType) (text []byte, skipped string, err error) {
	name, reply := listed.Name, apiType{Description: listed.Description}
	err = c.get(ctx, "resource_types/"+url.PathEscape(name)+"?with_description=true", &reply)
	switch fault, _ := refusal(err); {
	case fault.Type == "ResourceTypeUnavailable":
		return nil, "the cloud does not have its service", nil
	case fault.Type == "NotSupported", fault.Type == "InvalidGlobalResource":
		return nil, "the cloud does not describe it", nil
	case err != nil:
		return nil, "", err
	case reply.Properties == nil:
		return nil, "", errNotHeat
	}
	body := append([]byte("  \"x-platform\": \"heat\",\n"), bytes.TrimPrefix(schema.Encode(reply.convert(name)), []byte("{\n"))...)
	text = fmt.Appendf(nil, "%s\"%08x\",\n%s", pulledHeader, crc32.ChecksumIEEE(body), body)
	if _, err := schema.Decode(text); err != nil {
		return nil, "its schema is faulty: " + c.printable(err.Error()), nil
	}
	return text, "", nil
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
	if _ = json.Unmarshal(text, &file); file.Pulled == "" && !bytes.HasPrefix(text, []byte(pulledHeader)) {
		return nil
	}
	return text
}

// store writes every new text in full before it renames any into place. A nil text keeps the old file.
func (c *Client) store(dir string, texts map[string][]byte, result *Pulled) error {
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
		file, text := fileName(name), texts[name]
		current[strings.ToLower(file)] = true
		old := readPulled(filepath.Join(dir, file))
		_, err := os.Lstat(filepath.Join(dir, file))
		switch {
		case text == nil:
		case bytes.Equal(old, text):
			result.Unchanged++
		case old == nil && !errors.Is(err, fs.ErrNotExist):
			result.Skipped[c.printable(name)] = file + " was not written by a pull, and is kept"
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
		if path := filepath.Join(dir, entry.Name()); !current[strings.ToLower(entry.Name())] && isStale(path) {
			if err := os.Remove(path); err != nil {
				return err
			}
			result.Removed++
		}
	}
	return nil
}

// isStale tells a pulled file from a copy that someone made of one, by its name.
func isStale(path string) bool {
	var file struct{ TypeName string }
	return json.Unmarshal(readPulled(path), &file) == nil && fileName(file.TypeName) == filepath.Base(path)
}
