package packages

import (
	"slices"
	"strings"

	"stack-lint/schema"
)

// This file has what is good enough to suggest in an editor, though not to judge a program by.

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
		isAutomatic := len(path) == 0 && !isFunction && slices.Contains(AutomaticNames(t), own)
		if !isAutomatic {
			names = append(names, own)
		}
	}
	return names
}

// LikelyFunctions lists the functions of a bridged package that look up one of its resource types, as "aws:ec2:getVpc"
// does. Nothing tells which module each of its other functions is in.
func LikelyFunctions(pkg string) (tokens []string) {
	b := bridgeOf(pkg)
	for _, text := range bridgedTokens(pkg) {
		token, _ := ParseToken(text)
		if !strings.HasPrefix(token.Name, "get") && b.find(b.dataSources(), token.Module, token.Name) != "" {
			token.Name = "get" + token.Name
			tokens = append(tokens, token.Short())
		}
	}
	slices.Sort(tokens)
	return tokens
}
