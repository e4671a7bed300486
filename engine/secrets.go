package engine

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"stack-lint/engine/internal/glance"
	"stack-lint/engine/internal/model"
	"stack-lint/engine/internal/source"
	"stack-lint/engine/internal/syntax"
	"stack-lint/engine/internal/value"
)

// secrets masks the lines that findings are shown with.
type secrets struct {
	spans map[string][]source.Span
	// texts are secret wherever they stand: a value that is written again is still the secret.
	texts map[string]bool
	// keys are those under which a secret is written: an overridden entry holds one too.
	keys map[string]bool
	// told marks the files whose secrets an analysis could tell, and untold those for which one could not.
	told, untold map[string]bool
	lines        map[shownLine]maskedLine
	// guessed counts the bytes of each file that have been searched for its untold lines.
	guessed map[*source.File]int
	nesting map[*source.File]bool
}

func newSecrets() *secrets {
	return &secrets{
		spans: map[string][]source.Span{}, texts: map[string]bool{}, keys: map[string]bool{},
		told: map[string]bool{}, untold: map[string]bool{}, lines: map[shownLine]maskedLine{},
		guessed: map[*source.File]int{}, nesting: map[*source.File]bool{},
	}
}

// shortestSecret is the length below which a value is too likely to recur by chance.
const shortestSecret = 6

func (s *secrets) add(j *job) {
	remember := func(text string) {
		if text = strings.Trim(text, "\"' \t"); len(text) >= shortestSecret && !strings.Contains(text, "\n") {
			s.texts[text] = true
		}
	}
	for _, span := range j.secrets {
		if span.Valid() {
			s.spans[span.File.Path] = append(s.spans[span.File.Path], span)
			remember(span.Text())
			if lead, isValue := strings.CutSuffix(strings.TrimRight(span.File.Text[:span.Start], " \t"), ":"); isValue {
				lead = strings.TrimRight(lead, "\"' ")
				s.keys[lead[strings.LastIndexAny(lead, " \t\r\n{,\"'")+1:]] = true
			}
		}
	}
	for _, value := range j.Parameters {
		remember(value)
	}
	if j.Template != "" && j.readAll() {
		for path := range j.reads {
			s.told[path] = true
		}
	}
	for _, d := range j.diagnostics {
		if d.Rule == model.RuleSyntax || d.Rule == model.RuleInputLimit {
			s.untold[d.Span.File.Path] = true
		}
	}
}

const (
	// longestExcerpt is the size of the longest line that is shown.
	longestExcerpt = 64 << 10
	// mostGuessed is how many bytes of a file are searched to mask its untold lines, each of which takes a pass over all of it.
	mostGuessed = 16 << 20
)

// shownLine is a line to show. untold means that no analysis could tell its secrets.
type shownLine struct {
	source.Span
	untold bool
}

// maskedLine is a line without its secrets, and the texts that were taken out of it.
type maskedLine struct {
	text    string
	removed []string
}

// mask returns the line on which a finding starts and its message, both without secrets.
func (s *secrets) mask(d model.Diagnostic, kind glance.Kind) (excerpt, message string) {
	line := d.Span.File.Line(d.Span.File.LineOf(int(d.Span.Start)))
	// What is wrong with an environment's keys may keep a value from the parameter that would hide it.
	astray := kind != glance.Template && slices.Contains([]string{model.RuleUndefinedParameter, model.RuleEnvironment, model.RuleUnknownKey, model.RuleUnpaired}, d.Rule)
	key := shownLine{line, astray || !s.told[line.File.Path] || s.untold[line.File.Path]}
	masked, known := s.lines[key]
	if !known && key.untold {
		s.guessed[line.File] += len(line.File.Text)
	}
	if !known && line.End-line.Start <= longestExcerpt && (!key.untold || s.guessed[line.File] <= mostGuessed) {
		masked = s.maskLine(key, kind)
		s.lines[key] = masked
	}
	message = d.Message
	for _, secret := range masked.removed {
		message = strings.ReplaceAll(message, secret, "***")
	}
	return masked.text, message
}

func (s *secrets) maskLine(line shownLine, kind glance.Kind) (masked maskedLine) {
	file, text, offset := line.File, line.Text(), int(line.Start)
	number := file.LineOf(offset)
	hidden := make([]bool, len(text))
	hide := func(start, end int) {
		for i := max(start, 0); i < min(end, len(text)); i++ {
			hidden[i] = true
		}
	}
	for _, span := range s.spans[file.Path] {
		if int(span.Start) <= offset+len(text) && int(span.End) > offset && sameText(span.File, file) {
			hide(int(span.Start)-offset, int(span.End)-offset)
		}
	}
	besideSecret := slices.Contains(hidden, true)
	passesValues := line.untold && kind == glance.Template && s.nests(file)
	for _, key := range entryKey().FindAllStringSubmatchIndex(text, -1) {
		if name := text[key[2]:key[3]]; s.isSecretKey(name, besideSecret) || passesValues && !strings.EqualFold(name, "type") {
			hide(key[1], literalEnd(text, key[1]))
		}
	}
	if line.untold && givesParameter(file, number, kind) {
		start := 0
		if key := leadingKey().FindStringIndex(text); key != nil && !inBlockScalar(file, number) && !inBlockScalar(file, number-1) {
			start = key[1]
		}
		hide(len(text)-len(strings.TrimLeft(text[start:], " \t")), len(text))
	}
	for _, run := range runsOf(text, hidden) {
		if run = strings.Trim(run, "\"' \t"); len(run) >= shortestSecret {
			masked.removed = append(masked.removed, run)
		}
	}
	for secret := range s.texts {
		for at := 0; strings.Contains(text[at:], secret); at += len(secret) {
			at += strings.Index(text[at:], secret)
			// As a key or within a longer name, it is not the value.
			if rest := text[at+len(secret):]; !strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "_") && !strings.HasSuffix(text[:at], "_") {
				hide(at, at+len(secret))
			}
		}
	}
	var shown strings.Builder
	for i, r := range text {
		if hidden[i] {
			r = '*'
		}
		shown.WriteRune(r)
	}
	masked.text = shown.String()
	return masked
}

var entryKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([\w.-]+)(?:["']\s*:|:\s|=)\s*`) })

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

var leadingKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\s{,-]*["']?[\w.:-]+["']?\s*:(\s|$|["{\[])`)
})

func runsOf(text string, marked []bool) (runs []string) {
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && marked[end] {
			end++
		}
		if end > start && utf8.ValidString(text[start:end]) {
			runs = append(runs, text[start:end])
		}
		start = end
	}
	return runs
}

var typeEntry = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[Tt]ype["']?\s*:\s*["']?([^\s,}"']*(?:::|\.)[^\s,}"']*)`)
})

// nests reports whether a template's text may pass values to another template, which may hide them.
func (s *secrets) nests(file *source.File) bool {
	if nests, known := s.nesting[file]; known {
		return nests
	}
	s.nesting[file] = slices.ContainsFunc(typeEntry().FindAllStringSubmatch(file.Text, -1), func(match []string) bool {
		return strings.HasSuffix(match[1], "::Stack") || !strings.HasPrefix(match[1], "OS::") && !strings.HasPrefix(match[1], "AWS::")
	})
	return s.nesting[file]
}

// givesParameter reports whether a line may give the value of a hidden parameter.
func givesParameter(file *source.File, line int, kind glance.Kind) bool {
	text := file.Line(line).Text()
	sections := slices.Collect(syntax.Sniff(file.Text[:file.Line(line).End]))
	section := ""
	if len(sections) > 0 {
		section = strings.ToLower(sections[len(sections)-1])
	}
	if kind != glance.Template {
		return section != "resource_registry" || strings.Contains(text, "parameter")
	}
	hides := strings.Contains(file.Text, "hidden") || strings.Contains(file.Text, "NoEcho")
	return hides && (!slices.Contains([]string{"resources", "outputs", "conditions"}, section) || strings.Contains(strings.ToLower(text), "default"))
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
		if least = depth(text); strings.HasSuffix(text, "|") || strings.HasSuffix(text, ">") {
			return true
		}
	}
	return false
}
