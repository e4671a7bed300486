// Package packages is Pulumi's schema.Provider. A type comes from one of three sources, the best first:
//
//   - the package's own schema, which a project keeps as a File;
//   - the Terraform or CloudFormation type that the package is generated from (origin.go), under Pulumi's names;
//   - nothing: it then accepts anything, and any edit may replace it.
//
// Use Resource, Outputs and Function to look one up by any spelling of its token. They ask the Provider for these
// names: a resource type by its token, "outputs TOKEN" for what it gives, "function TOKEN" for a function's arguments,
// "outputs function TOKEN" for its result, and "functions PACKAGE" for a list of those.
//
// What must stay true: only a package's own schema proves that a program is wrong. Nothing is read until it is asked for.
package packages

import (
	"slices"
	"strings"

	"stack-lint/schema"
)

const (
	outputsPrefix      = "outputs "
	functionPrefix     = "function "
	functionListPrefix = "functions "
)

// anyResource is the Implementation of every type. Whether another type makes another resource is a matter of its URN.
const anyResource = "resource"

var anythingMayReplace = schema.UpdateRule{Path: []string{"*"}, Effect: schema.MayReplace}

// A Source is where the knowledge of a type comes from.
type Source uint8

// The sources, as the package comment lists them.
const (
	Own Source = iota
	Derived
	None
)

// SourceOf returns the source of a resource type or a function.
func SourceOf(t *schema.Type) Source {
	switch {
	case t.Properties.Fields == nil:
		return None
	case t.OpenAttributes:
		return Derived
	}
	return Own
}

// IsProvider reports whether a token is the type of a provider.
func IsProvider(token string) bool { return strings.HasPrefix(token, ProviderPrefix) }

// unknownType is a type of which only the name is known.
func unknownType(token string) *schema.Type {
	t := &schema.Type{
		Name:           token,
		Implementation: anyResource,
		Properties:     &schema.Property{Kind: schema.Map},
		Updates:        []schema.UpdateRule{anythingMayReplace},
		OpenAttributes: true,
	}
	if IsProvider(token) {
		t.Stake.Weight = schema.Stateless
		t.Updates = providerUpdates(PackageOf(token))
	}
	return t
}

// Resource returns the type that a token stands for. Its Name is the token as URNs have it, as far as that is known.
// If the package's own schema lacks it, exists is false, and the type is one of which nothing is known.
func Resource(types schema.Provider, token string) (t *schema.Type, exists bool) {
	return lookUp(types, "", token)
}

// Function is Resource for a function. The Properties are its arguments.
func Function(types schema.Provider, token string) (t *schema.Type, exists bool) {
	return lookUp(types, functionPrefix, token)
}

func lookUp(types schema.Provider, prefix, token string) (t *schema.Type, exists bool) {
	t = types.Schema(prefix + token)
	if t != nil && SourceOf(t) != Derived {
		return t, true
	}
	provider := types.Schema(ProviderPrefix + PackageOf(token))
	exists = provider == nil || SourceOf(provider) != Own
	if t == nil || !exists {
		t = unknownType(token)
	}
	return t, exists
}

// Outputs describes all that a resource type gives. It is nil unless the package's own schema says.
func Outputs(types schema.Provider, t *schema.Type) *schema.Property {
	return propertiesOf(types.Schema(outputsPrefix + t.Name))
}

// Result is Outputs for a function.
func Result(types schema.Provider, function *schema.Type) *schema.Property {
	return propertiesOf(types.Schema(outputsPrefix + functionPrefix + function.Name))
}

func propertiesOf(t *schema.Type) *schema.Property {
	if t == nil {
		return nil
	}
	return t.Properties
}

// ResourceNames lists the resource types of a package, as programs usually spell them.
func ResourceNames(types schema.Provider, pkg string) []string { return shortNames(types.Types(), pkg) }

// FunctionNames is ResourceNames for the functions in a package's own schema.
func FunctionNames(types schema.Provider, pkg string) []string {
	if list := types.Schema(functionListPrefix + pkg); list != nil {
		return shortNames(list.Succeeds, pkg)
	}
	return nil
}

func shortNames(tokens []string, pkg string) (names []string) {
	for _, text := range tokens {
		if token, ok := ParseToken(text); ok && token.Package == pkg {
			names = append(names, token.Short())
		}
	}
	return names
}

// URNType returns a token of the same package as a type in a form that is equal for all that may be one URN's type.
// The less is known of the package, the more spellings that takes for the same.
func URNType(t *schema.Type, token string) string {
	switch SourceOf(t) {
	case Own:
		return token
	case None:
		if parsed, ok := ParseToken(token); ok {
			token = parsed.Short()
		}
	}
	return strings.ToLower(token)
}

// catalog has the types that are derived from other catalogues.
type catalog struct{ schema.Catalog }

var builtIn = &catalog{}

// Catalog returns the built-in types.
func Catalog() schema.Provider { return builtIn }

// Types lists the tokens that the rules give for the types of the other catalogues.
func (*catalog) Types() []string {
	names := nativeTokens()
	for pkg := range bridges {
		names = append(names, bridgedTokens(pkg)...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (*catalog) Schema(name string) *schema.Type {
	if o := originOf(name); o != nil {
		return o.derived()
	}
	return nil
}
