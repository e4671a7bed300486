package packages

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ProviderPrefix starts the type of a package's provider, as in "pulumi:providers:aws".
const ProviderPrefix = "pulumi:providers:"

// A Token is the name of a resource type or a function, taken apart. In "aws:ec2/vpc:Vpc" the Module is "ec2".
type Token struct {
	Package, Module, Name string
}

// ParseToken reads any spelling of a token. It is not ok unless that has two or three parts.
func ParseToken(text string) (token Token, ok bool) {
	pkg, rest, ok := strings.Cut(text, ":")
	module, name, hasModule := strings.Cut(rest, ":")
	if !hasModule {
		module = "index"
		name = rest
	}
	if slash := strings.LastIndexByte(module, '/'); slash >= 0 && strings.EqualFold(module[slash+1:], name) {
		module = module[:slash]
	}
	return Token{pkg, module, name}, ok && pkg != "" && name != "" && !strings.Contains(name, ":")
}

// Short is the spelling that programs usually have.
func (t Token) Short() string {
	if t.Module == "index" {
		return t.Package + ":" + t.Name
	}
	return t.Package + ":" + t.Module + ":" + t.Name
}

// withFile is the spelling that names the file of the generated code too, as bridged packages do.
func (t Token) withFile() string {
	return t.Package + ":" + t.Module + "/" + lowerFirst(t.Name) + ":" + t.Name
}

// PackageOf returns the package that a type or a function belongs to. That of a provider is the one that it serves.
func PackageOf(token string) string {
	if served, ok := strings.CutPrefix(token, ProviderPrefix); ok {
		return served
	}
	pkg, _, _ := strings.Cut(token, ":")
	return pkg
}

// spellings lists the tokens that the engine tries for a written one, in order.
func spellings(written string) []string {
	switch parts := strings.Split(written, ":"); len(parts) {
	case 2:
		return append([]string{written}, spellings(parts[0]+":index:"+parts[1])...)
	case 3:
		return []string{written, Token{parts[0], parts[1], parts[2]}.withFile()}
	}
	return nil
}

func lowerFirst(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	if size == 0 {
		return name
	}
	return string(unicode.ToLower(first)) + name[size:]
}
