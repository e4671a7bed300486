package report

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"stack-lint/internal/source"
	"stack-lint/internal/syntax"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/value"
)

// hideGuessed hides what looks like a secret in a line, going by the keys in it and by the section that it lies in.
func (s *secrets) hideGuessed(m lineMask, line shownLine, kind sniff.Kind) {
	besideSecret := slices.Contains(m.hidden, true)
	passesValues := line.guess && kind == sniff.Template && s.nests(line.File)
	for _, match := range entryKeys(m.text) {
		key := m.text[match[2]:match[3]]
		valueStart := match[1]
		if s.isSecretKey(key, besideSecret) || passesValues && !isStructuralKey(key) {
			m.hide(valueStart, literalEnd(m.text, valueStart))
		}
	}
	number := line.File.LineOf(int(line.Start))
	if !line.guess || !givesParameter(line.File, number, kind) {
		return
	}
	// All is hidden but the indentation and the first key.
	rest := m.text
	key := leadingKey().FindStringIndex(m.text)
	if key != nil && !inBlockScalar(line.File, number) && !inBlockScalar(line.File, number-1) {
		rest = rest[key[1]:]
	}
	m.hide(len(m.text)-len(strings.TrimLeft(rest, " \t")), len(m.text))
}

// entryKey matches a key anywhere in a line, up to its value: `key: `, `"key":` or `key=`.
var entryKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w.-]+)(?:["']\s*:|:\s|=)\s*`) })

// entryKeys returns the matches of entryKey in a line. Many findings are at a key that ends its line, which is spared
// the search.
func entryKeys(line string) [][]int {
	if !strings.ContainsAny(strings.TrimSuffix(line, ":"), ":=") {
		return nil
	}
	return entryKey().FindAllStringSubmatchIndex(line, -1)
}

// isSecretKey reports whether a key holds a secret elsewhere, or speaks of one that its author may not have marked.
func (s *secrets) isSecretKey(key string, besideSecret bool) bool {
	if strings.EqualFold(key, "default") {
		return besideSecret
	}
	return s.keys[key] || value.Sensitive(key)
}

// literalEnd returns where a scalar that starts in a line ends. It is the start, if what follows is not worth hiding.
func literalEnd(line string, start int) int {
	rest := strings.TrimRight(line[start:], " \t")
	if rest == "" || strings.ContainsRune("{[!|>#", rune(rest[0])) {
		return start
	}
	quoted := rest[0] == '"' || rest[0] == '\''
	if end := strings.IndexAny(rest, ",}"); end >= 0 && !quoted && strings.Contains(line[:start], "{") {
		rest = rest[:end]
	}
	for at := 1; quoted && at < len(rest); at++ {
		if rest[at] == '\\' || strings.HasPrefix(rest[at:], "''") {
			at++
		} else if rest[at] == rest[0] {
			rest = rest[:at+1]
		}
	}
	if slices.Contains([]string{"true", "false", "null"}, strings.ToLower(rest)) {
		return start
	}
	return start + len(rest)
}

// leadingKey matches the key that a line starts with.
var leadingKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s{,-]*["']?[\w.:-]+["']?\s*:(\s|$|["{\[])`)
})

// typeEntry matches what looks like the type of a resource: a name with "::" in it, or a file.
var typeEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[Tt]ype["']?\s*:\s*["']?([^\s,}"']*(?:::|\.)[^\s,}"']*)`)
})

// nests reports whether a template's text may pass values to another template, which may hide them.
func (s *secrets) nests(file *source.File) bool {
	if nests, known := s.nesting[file]; known {
		return nests
	}
	s.nesting[file] = slices.ContainsFunc(typeEntry().FindAllStringSubmatch(file.Text, -1), func(match []string) bool {
		return mayBeTemplate(match[1])
	})
	return s.nesting[file]
}

// givesParameter reports whether a line may give the value of a hidden parameter.
func givesParameter(file *source.File, line int, kind sniff.Kind) bool {
	text := file.Line(line).Text()
	sections := slices.Collect(syntax.Sniff(file.Text[:file.Line(line).End]))
	section := ""
	if len(sections) > 0 {
		section = strings.ToLower(sections[len(sections)-1])
	}
	if kind != sniff.Template {
		return !isRegistrySection(section) || strings.Contains(text, "parameter")
	}
	return mayHideParameters(file.Text) && (!isBodySection(section) || strings.Contains(strings.ToLower(text), "default"))
}

// inBlockScalar reports whether a line is part of a "|" or ">" text, where what looks like a key is not one.
func inBlockScalar(file *source.File, line int) bool {
	depth := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	least := depth(file.Line(line).Text())
	for above := line - 1; above >= 1 && least > 0; above-- {
		text := strings.TrimRight(file.Line(above).Text(), " \t+-")
		if text == "" || depth(text) >= least {
			continue
		}
		least = depth(text)
		if strings.HasSuffix(text, "|") || strings.HasSuffix(text, ">") {
			return true
		}
	}
	return false
}
