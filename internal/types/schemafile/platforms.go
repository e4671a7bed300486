package schemafile

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

// platformFacts is what the format of schema files says about one value of "x-platform".
type platformFacts struct {
	// Vendor is the first part of the names of the platform's own types. A file that has no "x-platform" is for the
	// platform of its type's vendor. The catalogues cannot tell this, as one may hold types of another's vendor.
	// It is empty if the names have no common start.
	Vendor string `json:"vendor"`
	// ReadableProperties means that a property may also be an attribute, though the schema file does not say so.
	ReadableProperties bool `json:"readableProperties"`
}

// platformsText has an entry for each value that meta.json allows for "x-platform".
//
//go:embed platforms.json
var platformsText []byte

var platforms = sync.OnceValue(func() map[string]platformFacts {
	var table map[string]platformFacts
	if err := json.Unmarshal(platformsText, &table); err != nil {
		panic(err)
	}
	return table
})

// platformOf returns the platform of a type whose file names none, or "" if the type is for every platform.
func platformOf(typeName string) string {
	vendor, _, _ := strings.Cut(typeName, "::")
	for name, facts := range platforms() {
		if facts.Vendor == vendor && vendor != "" {
			return name
		}
	}
	return ""
}
