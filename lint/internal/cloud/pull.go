package cloud

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/url"
	"strconv"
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

	result := &Pulled{Skipped: map[string]string{}}
	texts := map[string][]byte{}
	var mu sync.Mutex // guards result and texts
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
			texts[name] = text
			if text == nil {
				result.Skipped[c.printable(name)] = skipped
			}
			progress(len(texts), len(list.Types))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := store(dir, texts, result, c.printable); err != nil {
		return nil, fmt.Errorf("cannot write the schema files: %w", err)
	}
	return result, nil
}

// WriteSchemas is PullSchemas for types that are already at hand.
func WriteSchemas(dir, platform string, types schema.Provider) (*Pulled, error) {
	result := &Pulled{Skipped: map[string]string{}}
	texts := map[string][]byte{}
	for _, name := range types.Types() {
		texts[name] = pulledText(types.Schema(name), platform)
	}
	if err := store(dir, texts, result, strconv.Quote); err != nil {
		return nil, fmt.Errorf("cannot write the schema files: %w", err)
	}
	return result, nil
}

// pulledText returns a type's schema file. Our two keys go first in the object, ahead of the schema's own.
func pulledText(t *schema.Type, platform string) []byte {
	keys := bytes.TrimPrefix(schema.Encode(t), []byte("{\n"))
	body := fmt.Appendf(nil, "  \"x-platform\": %q,\n%s", platform, keys)
	return fmt.Appendf(nil, "%s\"%08x\",\n%s", pulledHeader, crc32.ChecksumIEEE(body), body)
}

// fetchType returns a type's schema file, or the reason why the cloud has none.
func (c *Client) fetchType(ctx context.Context, listed listedType) (text []byte, skipped string, err error) {
	name := listed.Name
	reply := apiType{Description: listed.Description}
	err = c.get(ctx, "resource_types/"+url.PathEscape(name)+"?with_description=true", &reply)
	switch fault, _ := errors.AsType[apiFault](err); {
	case fault.Type == "ResourceTypeUnavailable":
		return nil, "the cloud does not have its service", nil
	case fault.Type == "NotSupported", fault.Type == "InvalidGlobalResource":
		return nil, "the cloud does not describe it", nil
	case err != nil:
		return nil, "", err
	case reply.Properties == nil:
		return nil, "", errNotHeat
	}
	text = pulledText(reply.convert(name), "heat")
	if _, err := schema.Decode(text); err != nil {
		return nil, "its schema is faulty: " + c.printable(err.Error()), nil
	}
	return text, "", nil
}
