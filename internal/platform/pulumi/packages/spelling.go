package packages

import (
	"strings"
	"unicode"

	"stack-lint/schema"
)

// fold leaves of a name what all of its spellings share.
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if c == '_' || c == '-' {
			return -1
		}
		return unicode.ToLower(c)
	}, name)
}

func upperFirst(name string) string {
	if name == "" {
		return ""
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

// camel turns "cidr_block" into "cidrBlock".
func camel(name string) string {
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = upperFirst(words[i])
	}
	return strings.Join(words, "")
}

// nativeName turns "DBSubnetGroupARNs" into "dbSubnetGroupArns".
func nativeName(name string) string {
	isUpper := func(i int) bool { return i < len(name) && 'A' <= name[i] && name[i] <= 'Z' }
	isLower := func(i int) bool { return i < len(name) && 'a' <= name[i] && name[i] <= 'z' }
	letters := []byte(name)
	for i := range letters {
		beforePlural := isLower(i+1) && name[i+1] == 's' && !isLower(i+2)
		startsWord := i > 0 && (!isUpper(i-1) || isLower(i+1) && !beforePlural)
		if isUpper(i) && !startsWord {
			letters[i] += 'a' - 'A'
		}
	}
	return string(letters)
}

// plural is the name that the bridge usually gives a list. One that looks plural already stays.
func plural(name string) string {
	endsWith := func(endings ...string) bool {
		for _, ending := range endings {
			if strings.HasSuffix(strings.ToLower(name), ending) {
				return true
			}
		}
		return false
	}
	switch {
	case endsWith("ingress", "egress", "data", "criteria", "series"):
		return name
	case endsWith("ss", "status", "alias", "x", "ch", "sh"):
		return name + "es"
	case endsWith("s"):
		return name
	case endsWith("y") && !endsWith("ay", "ey", "oy"):
		return name[:len(name)-1] + "ies"
	}
	return name + "s"
}

// SameName reports whether two names of a derived type's property may both be Pulumi's, for all that the rules can tell.
func SameName(t *schema.Type, a, b string) bool {
	if PackageOf(t.Name) == nativePackage {
		return strings.EqualFold(a, b) && a == lowerFirst(a)
	}
	return plural(a) == plural(b) || a+"es" == b || b+"es" == a
}

// isFlattened reports whether a Terraform list has at most one item, which the bridge then writes in its place.
func (o *origin) isFlattened(p *schema.Property) bool {
	if o.isNative || p == nil || p.Kind != schema.List {
		return false
	}
	for _, c := range p.Constraints {
		if c.Length != nil && c.Length.Max != nil && *c.Length.Max == 1 {
			return true
		}
	}
	return false
}

// name returns Pulumi's name for a field of an object of the source.
func (o *origin) name(object *schema.Property, field string) string {
	if object == o.source.Properties {
		for own, argument := range o.renamed {
			if argument == field {
				return own
			}
		}
	}
	if o.isNative {
		return nativeName(field)
	}
	p := object.Fields[field]
	if p != nil && p.Kind == schema.List && !o.isFlattened(p) && object.Fields[plural(field)] == nil {
		field = plural(field)
	}
	return camel(field)
}

// field is the reverse of name, and also takes the names that the bridge gives by other rules than ours.
// The property is nil if the source has none.
func (o *origin) field(object *schema.Property, name string) (string, *schema.Property) {
	if argument := o.renamed[strings.ToLower(name)]; argument != "" && object == o.source.Properties {
		return argument, object.Fields[argument]
	}
	folded := fold(name)
	found := name
	var property *schema.Property
	for field, p := range object.Fields {
		candidate := fold(field)
		if candidate == folded {
			return field, p
		}
		if p.Kind == schema.List && (plural(candidate) == plural(folded) || candidate+"es" == folded) {
			found = field
			property = p
		}
	}
	return found, property
}
