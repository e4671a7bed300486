package schemafile

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"stack-lint/internal/jsonpointer"
)

//go:embed meta.json
var metaText string

var metaSchema = sync.OnceValue(func() *jsonschema.Schema {
	const name = "memory:meta"
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	compiler.LoadURL = func(url string) (io.ReadCloser, error) { return nil, fmt.Errorf("%s is not read", url) }
	if err := compiler.AddResource(name, strings.NewReader(metaText)); err != nil {
		panic(err)
	}
	return compiler.MustCompile(name)
})

// checkShape reports every keyword whose value has the wrong form.
func (b *bundle) checkShape(data map[string]any) {
	if fault, ok := errors.AsType[*jsonschema.ValidationError](metaSchema().Validate(data)); ok {
		b.reportLeaves(fault)
	}
}

func (b *bundle) reportLeaves(fault *jsonschema.ValidationError) {
	for _, cause := range fault.Causes {
		b.reportLeaves(cause)
	}
	if len(fault.Causes) > 0 {
		return
	}
	pointer, _ := url.PathUnescape(fault.InstanceLocation)
	steps := jsonpointer.Split(pointer)
	subject := "the file"
	for _, step := range slices.Backward(steps) {
		if subject = fmt.Sprintf("%q", step); strings.Trim(step, "0123456789") != "" {
			break
		}
	}
	b.report(b.locate(steps), "%s: %s", subject, fault.Message)
}
