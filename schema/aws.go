package schema

import (
	_ "embed"
	"sync"
)

//go:embed aws.zip
var awsArchive string

var awsCatalog = sync.OnceValue(func() *Catalog { return openArchive(awsArchive) })

// AWS returns the built-in catalogue of CloudFormation's resource types.
func AWS() *Catalog { return awsCatalog() }
