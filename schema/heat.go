package schema

import (
	_ "embed"
	"sync"
)

//go:generate /usr/bin/python3 ../tools/catalog/heat_catalog.py

//go:embed heat.zip
var heatArchive string

var heatCatalog = sync.OnceValue(func() *Catalog { return openArchive(heatArchive) })

// Heat returns the catalogue of OpenStack Heat's built-in types. It knows their
// schemas and update flags, but not the rules that some types add to those.
func Heat() *Catalog { return heatCatalog() }
