package packages

import (
	"maps"
	"slices"
	"strings"

	"stack-lint/schema"
)

// This file has what is good enough to suggest in an editor, though not to judge a program by.

// filledIn has, for a package or a type, an input that Terraform requires and that Pulumi finds a value for.
var filledIn = map[string]string{
	"azure":                                "location",
	"aws:s3/bucketObject:BucketObject":     "key",
	"aws:s3/bucketObjectv2:BucketObjectv2": "key",
}

// LikelyRequired lists the fields that the map at a path of a derived type's properties needs, going by its origin.
func LikelyRequired(t *schema.Type, isFunction bool, path []string) (names []string) {
	name := t.Name
	if isFunction {
		name = functionPrefix + name
	}
	o := originOf(name)
	if o == nil {
		return nil
	}
	_, p, _ := o.sourcePath(path)
	if o.isFlattened(p) {
		p = p.Element
	}
	if p == nil {
		return nil
	}
	for _, field := range p.Required {
		own := o.name(p, field)
		isFilledIn := slices.Contains(AutomaticNames(t), own) || own == filledIn[PackageOf(t.Name)] || own == filledIn[t.Name]
		if !isFilledIn || len(path) > 0 || isFunction {
			names = append(names, own)
		}
	}
	return names
}

// indexFunctions are the much used functions of bridged packages whose names do not tell that they are in no module.
var indexFunctions = map[string][]string{
	"aws": {"getArn", "getAvailabilityZones", "getCallerIdentity", "getDefaultTags", "getPartition", "getRegion"},
}

// LikelyFunctions lists the functions of a bridged package whose module can be told: those that look up one of its
// resource types, as "aws:ec2:getVpc" does, and those whose name in Terraform starts with a module's own prefix.
func LikelyFunctions(pkg string) (tokens []string) {
	b := bridgeOf(pkg)
	if b == nil {
		return nil
	}
	// unlisted has the data sources that have no token yet.
	unlisted := map[string]bool{}
	for _, name := range b.dataSources() {
		unlisted[name] = true
	}
	add := func(module, name string) {
		if source := b.find(b.dataSources(), module, name); unlisted[source] {
			delete(unlisted, source)
			tokens = append(tokens, Token{pkg, module, "get" + name}.Short())
		}
	}
	for _, name := range indexFunctions[pkg] {
		add("index", strings.TrimPrefix(name, "get"))
	}
	modules := map[string]string{}
	for _, text := range slices.Sorted(slices.Values(bridgedTokens(pkg))) {
		token, _ := ParseToken(text)
		modules[fold(b.prefixes(token.Module)[0])] = token.Module
		add(token.Module, token.Name)
	}
	for _, source := range slices.Sorted(maps.Keys(unlisted)) {
		words := strings.Split(source, "_")[1:]
		for length := len(words) - 1; length > 0; length-- {
			if module := modules[strings.Join(words[:length], "")]; module != "" {
				add(module, upperFirst(camel(strings.Join(words[length:], "_"))))
			}
		}
	}
	return tokens
}
