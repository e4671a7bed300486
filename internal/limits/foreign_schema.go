package limits

// ForeignSchemaSize takes the place of FileSize for a schema that a platform's own tools wrote, since one such file has
// all the types of a provider.
const ForeignSchemaSize = 256 << 20
