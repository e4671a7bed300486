package provider

import (
	"cmp"
	"slices"
	"strings"

	"stack-lint/internal/platform/terraform/catalog"
	"stack-lint/schema"
)

// Want is the provider that a module asks for.
type Want struct {
	// Source is its address, with or without a host. If it is empty, the type's name implies it.
	Source string
	// Locked is the version in the lock file, if there is one. It wins over Constraints.
	Locked string
	// Constraints are the "version" settings of the module and its callers. All of them must hold.
	Constraints []string
}

// Found is what we know of a type in the provider that a module asks for.
type Found struct {
	// Type is nil if there is no such type, or the provider is not Known.
	Type *schema.Type
	// Fits says that our release speaks for the one that the module will run, so that an unknown type or argument is a
	// mistake, unless Elsewhere has it. If it is not set, nothing that the type's schema or rules find is certain.
	Fits bool
	// Exact says, beyond Fits, that the module cannot run a later release than ours, which might allow more values.
	Exact bool
	// Known is false for a provider of which we have nothing.
	Known bool
	// Version is the release that Type is from. It is empty for a project's own types.
	Version string
	// Candidates lists the provider's types with the same prefix, for a suggestion. It is never nil.
	Candidates func() []string

	name string
	// others are the further built-in releases that the module may run.
	others []*catalog.Provider
}

// Find returns a type, named as in [Catalog], for the release that a module asks for. A project's own schema files,
// which are among types, win over the built-in ones.
//
// Within a major version a provider only adds names, so our release fits every earlier one of its major. It does not fit
// if the module needs a later one, or says that it also runs on a major that we lack. With no word on versions, "init"
// installs the newest, for which our newest stands.
func Find(types schema.Provider, want Want, name string) Found {
	prefix, _ := splitName(name)
	source := cmp.Or(want.Source, providerOf(name))
	providerName := strings.ToLower(source[strings.LastIndexByte(source, '/')+1:])
	if prefix == configPrefix {
		name = configPrefix + providerName // The block goes by a local name, which the module chooses.
	}
	releases, same := releasesAt(source)
	own := ownType(types, name)
	if own != nil || releases == nil {
		return Found{
			Type:       own,
			Fits:       own != nil,
			Known:      own != nil || ownType(types, configPrefix+providerName) != nil,
			Candidates: func() []string { return namesLike(types, name) },
		}
	}
	if prefix == configPrefix {
		name = configPrefix + releases[0].Name
	}
	found := findIn(releases, want, name)
	found.Fits = found.Fits && same
	found.Exact = found.Exact && found.Fits
	return found
}

// ownType returns a type that a project defines, or nil.
func ownType(types schema.Provider, name string) *schema.Type {
	if p, ok := types.(provider); ok {
		types = p.Provider
	}
	if types == Catalog() {
		return nil // Asking would unpack the newest release, which the module may not use.
	}
	if t := types.Schema(name); Release(t) == nil {
		return t
	}
	return nil
}

// namesLike lists the types with the prefix and provider of a name.
func namesLike(types schema.Provider, name string) []string {
	prefix, _ := splitName(name)
	start := prefix + providerOf(name) + "_"
	return slices.DeleteFunc(slices.Clone(types.Types()),
		func(other string) bool { return !strings.HasPrefix(other, start) })
}

func findIn(releases []*catalog.Provider, want Want, name string) Found {
	allowed, sound := parseRange(want.Constraints...)
	if locked, ok := parseRange(want.Locked); ok && locked.hasFirst {
		allowed = locked
		sound = true
	}
	usable := slices.DeleteFunc(slices.Clone(releases), func(release *catalog.Provider) bool {
		return release.Version != "" && !allowed.allowsMajor(release.Major)
	})
	oldest := releases[len(releases)-1]
	fits := sound && len(usable) > 0 && (!allowed.hasFirst || allowed.first.major() >= oldest.Major)
	switch {
	case len(usable) > 0:
	case allowed.last.major() < oldest.Major:
		usable = append(usable, oldest)
	default:
		usable = append(usable, releases[0])
	}

	// A type that the newest usable release has dropped shows that the module is written for an older one.
	position := slices.IndexFunc(usable,
		func(release *catalog.Provider) bool { return plainTypeIn(release, name) != nil })
	release := usable[max(0, position)]
	ours := parseVersion(release.Version)
	mayBeLater := ours.before(allowed.last)
	if position < 0 && mayBeLater {
		later, _ := laterNames(name)
		fits = fits && later == ""
	}
	prefix, _ := splitName(name)
	return Found{
		Type:       typeIn(release, name),
		Fits:       fits && position <= 0 && !allowed.needsLaterThan(ours),
		Exact:      !mayBeLater,
		Known:      true,
		Version:    release.Version,
		Candidates: func() []string { return namesWith(release, prefix) },
		name:       name,
		others:     usable[max(0, position)+1:],
	}
}

// Elsewhere returns another version that the module may run, and in which the type has the argument, block or attribute
// at a path. It is empty if we know of none. List indexes in the path may be left out.
func (f Found) Elsewhere(path ...string) string {
	for _, release := range f.others {
		if t := plainTypeIn(release, f.name); t != nil && propertyAt(t, path) != nil {
			return release.Version
		}
	}
	later, names := laterNames(f.name)
	if len(path) > 0 && !f.Exact && slices.Contains(names, path[len(path)-1]) {
		return later
	}
	return ""
}

// propertyAt returns the property at a path, which may leave out list indexes, or nil.
func propertyAt(t *schema.Type, path []string) *schema.Property {
	property := t.Properties
	for _, step := range path {
		switch {
		case property == nil:
			return nil
		case property.Kind == schema.List && property.Element != nil && !isIndex(step):
			property = property.Element.Fields[step]
		case property.Fields != nil:
			property = property.Fields[step]
		default:
			property = property.Element
		}
	}
	return property
}

func isIndex(step string) bool { return step == "*" || strings.Trim(step, "0123456789") == "" }
