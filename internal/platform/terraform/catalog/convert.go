package catalog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
)

// Convert reads the output of "terraform providers schema -json", and returns its providers in
// the order of their addresses. That output has no versions, defaults or allowed values, and does
// not say what replaces a resource, so a change to any argument is schema.MayReplace.
func Convert(schemaJSON []byte) ([]*Provider, error) {
	var output struct {
		Providers map[string]struct {
			Config      entry            `json:"provider"`
			Resources   map[string]entry `json:"resource_schemas"`
			DataSources map[string]entry `json:"data_source_schemas"`
			Ephemerals  map[string]entry `json:"ephemeral_resource_schemas"`
		} `json:"provider_schemas"`
	}
	if err := json.Unmarshal(bytes.TrimPrefix(schemaJSON, []byte("\ufeff")), &output); err != nil {
		return nil, fmt.Errorf(`this is not the output of "terraform providers schema -json": %w`, err)
	}
	if len(output.Providers) == 0 {
		return nil, errors.New(`no "provider_schemas" here: run "terraform providers schema -json" after "terraform init"`)
	}
	var providers []*Provider
	for _, address := range slices.Sorted(maps.Keys(output.Providers)) {
		schemas := output.Providers[address]
		entries := memoryStore{}
		p := newProvider(address, "", entries)
		entries.add(providerSection, map[string]entry{p.Name: schemas.Config})
		entries.add(resourceSection, schemas.Resources)
		entries.add(dataSourceSection, schemas.DataSources)
		entries.add(ephemeralSection, schemas.Ephemerals)
		providers = append(providers, p)
	}
	return providers, nil
}

// memoryStore is a store whose entries are already decoded.
type memoryStore map[string]*entry

func (s memoryStore) keys() []string          { return slices.Sorted(maps.Keys(s)) }
func (s memoryStore) entry(key string) *entry { return s[key] }

// add keeps only the blocks, since the rest of an entry is for the generator to write.
func (s memoryStore) add(section string, entries map[string]entry) {
	for name, e := range entries {
		s[section+name] = &entry{Block: e.Block}
	}
}
