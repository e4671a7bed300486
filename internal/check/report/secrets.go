package report

import (
	"slices"
	"strings"
	"unicode/utf8"

	"stack-lint/internal/check/job"
	"stack-lint/internal/model"
	"stack-lint/internal/moreslices"
	"stack-lint/internal/source"
	"stack-lint/internal/stack"
	"stack-lint/internal/syntax/sniff"
	"stack-lint/internal/workspace/project"
)

// secrets masks the lines that findings are shown with. An analysis tells where the values of hidden parameters are
// written. Where none could, as in a file with a syntax error, secrets are guessed from the text, erring on the side of
// hiding too much.
type secrets struct {
	// spans holds where secrets are written, by path.
	spans map[string][]source.Span
	// texts are secret wherever they stand: a value that is written again is still the secret.
	texts map[string]bool
	// keys are those under which a secret is written: an overridden entry holds one too.
	keys map[string]bool
	// analysed marks the files whose secrets an analysis could tell, and unparsed those for which one could not.
	analysed, unparsed map[string]bool
	// lines holds the lines that have been masked.
	lines map[shownLine]maskedLine
	// searched counts the bytes of each file that have been searched in order to guess.
	searched map[*source.File]int
	// found holds what a platform has found in the text of a file, by a shownLine that has only the file.
	found map[shownLine][]source.Span
	// nesting holds the answers of nests.
	nesting map[*source.File]bool
}

func newSecrets() *secrets {
	return &secrets{
		spans:    map[string][]source.Span{},
		texts:    map[string]bool{},
		keys:     map[string]bool{},
		analysed: map[string]bool{},
		unparsed: map[string]bool{},
		lines:    map[shownLine]maskedLine{},
		searched: map[*source.File]int{},
		found:    map[shownLine][]source.Span{},
		nesting:  map[*source.File]bool{},
	}
}

const (
	// shortestSecret is the length below which a value is too likely to recur by chance.
	shortestSecret = 6
	// longestExcerpt is the size of the longest line that is shown.
	longestExcerpt = 64 << 10
	// mostSearched is how many bytes of a file are searched in order to guess. Each line takes a pass over all of it.
	mostSearched = 16 << 20
)

// add records what a job knows of secrets. Any parameter that is given from outside may be one.
func (s *secrets) add(j *job.Job) {
	for _, span := range j.Secrets {
		if !span.Valid() {
			continue
		}
		s.spans[span.File.Path] = append(s.spans[span.File.Path], span)
		s.addText(span.Text())
		if key, ok := keyBefore(span); ok {
			s.keys[key] = true
		}
	}
	for _, name := range j.HiddenParameters {
		s.keys[name] = true
	}
	for _, value := range j.Parameters {
		s.addText(value)
	}
	if old := j.Request.Old; old != nil {
		for _, value := range old.Parameters {
			s.addText(value)
		}
	}
	if j.Template != "" && j.ParsedAll() {
		for path := range j.Reads {
			s.analysed[path] = true
		}
	}
	for _, d := range j.Diagnostics {
		if d.Rule == model.RuleSyntax || d.Rule == model.RuleInputLimit {
			s.unparsed[d.Span.File.Path] = true
		}
		s.addUnread(j, &d)
	}
}

// addUnread records the secret that a finding points to, if it is written where no evaluation comes by.
func (s *secrets) addUnread(j *job.Job, d *model.Diagnostic) {
	if !d.Span.Valid() {
		return
	}
	path := d.Span.File.Path
	kind := sniff.Template
	if slices.Contains(j.Environments, path) {
		kind = sniff.Other
	}
	if stray, ok := s.strayValue(d, kind); ok {
		s.spans[path] = append(s.spans[path], stray.at)
	}
	if d.Rule != model.RuleDuplicateKey {
		return
	}
	// Of a key that is written twice, evaluation sees only one.
	places := []source.Span{d.Span}
	for _, note := range d.Related {
		places = append(places, note.Span)
	}
	if slices.ContainsFunc(places, s.covers) {
		s.spans[path] = append(s.spans[path], places...)
	}
}

func (s *secrets) addText(written string) {
	if text := unquote(written); len(text) >= shortestSecret && !strings.Contains(text, "\n") {
		s.texts[text] = true
	}
}

func unquote(text string) string { return strings.Trim(text, "\"' \t") }

// keyBefore returns the key whose value a span is, if they share a line.
func keyBefore(span source.Span) (key string, ok bool) {
	before, ok := strings.CutSuffix(strings.TrimRight(span.File.Text[:span.Start], " \t"), ":")
	if !ok {
		return "", false
	}
	before = strings.TrimRight(before, "\"' ")
	return before[strings.LastIndexAny(before, " \t\r\n{,\"'")+1:], true
}

// keyRules are the rules that may be about a key which nothing expects.
var keyRules = []string{
	model.RuleUndefinedParameter, model.RuleEnvironment, model.RuleUnknownKey, model.RuleUnpaired,
	model.RuleUnknownProperty,
}

// shownLine is a line to show. guess means that no analysis could tell its secrets.
type shownLine struct {
	source.Span
	guess bool
}

// maskedLine is a line without its secrets, and the texts that were taken out of it.
type maskedLine struct {
	text    string
	removed []string
}

// lineOf returns the line on which a finding starts, masked. It is empty if masking it would cost too much.
func (s *secrets) lineOf(d *model.Diagnostic, kind sniff.Kind) maskedLine {
	masked := s.plainLineOf(d, kind)
	if d.Rule == model.RuleUndefinedParameter && kind != sniff.Template && !s.covers(d.Span) {
		// In a list of names and values, a guess hides the name too. The message is of no use without it.
		masked.removed = moreslices.Filter(masked.removed, func(text string) bool { return text != unquote(d.Span.Text()) })
	}
	// These come first, as the removal of any part of one would leave the rest behind.
	masked.removed = slices.Concat(s.quotedBy(d, kind), masked.removed)
	return masked
}

// quotedBy returns the secrets that a finding about a key may quote, as its message has them.
func (s *secrets) quotedBy(d *model.Diagnostic, kind sniff.Kind) []string {
	if stray, ok := s.strayValue(d, kind); ok {
		return []string{stray.quoted()}
	}
	if d.Rule == model.RuleDuplicateKey && s.covers(d.Span) {
		return []string{model.Quote(unquote(d.Span.Text()))}
	}
	return nil
}

// covers reports whether a span lies in one that is known to hold a secret.
func (s *secrets) covers(span source.Span) bool {
	return slices.ContainsFunc(s.spans[span.File.Path], func(secret source.Span) bool {
		return secret.Start <= span.Start && span.End <= secret.End && source.Same(secret.File, span.File)
	})
}

// plainLineOf masks what is secret in a finding's line whatever the finding is about.
func (s *secrets) plainLineOf(d *model.Diagnostic, kind sniff.Kind) maskedLine {
	file := d.Span.File
	// What is wrong with an environment's keys may keep a value from the parameter that would hide it.
	misplaced := kind != sniff.Template && slices.Contains(keyRules, d.Rule)
	if d.Suggestion != "" && d.Rule == model.RuleUnknownProperty && project.PlatformByName(file) != nil {
		misplaced = misplaced || s.isSecretKey(d.Suggestion, false)
	}
	line := shownLine{
		Span:  file.Line(file.LineOf(int(d.Span.Start))),
		guess: misplaced || !s.analysed[file.Path] || s.unparsed[file.Path],
	}
	if masked, known := s.lines[line]; known {
		return masked
	}
	if line.guess {
		s.searched[file] += len(file.Text)
	}
	if line.End-line.Start > longestExcerpt || line.guess && s.searched[file] > mostSearched {
		return maskedLine{}
	}
	masked := s.mask(line, kind)
	s.lines[line] = masked
	return masked
}

func (s *secrets) mask(line shownLine, kind sniff.Kind) maskedLine {
	m := lineMask{text: line.Text(), hidden: make([]bool, line.End-line.Start)}
	for _, span := range s.spans[line.File.Path] {
		if span.Start <= line.End && span.End > line.Start && source.Same(span.File, line.File) {
			m.hide(int(span.Start-line.Start), int(span.End-line.Start))
		}
	}
	if p := project.PlatformByName(line.File); p != nil && p.FindSecrets != nil {
		s.hideFound(m, line, p)
	} else {
		s.hideGuessed(m, line, kind)
	}
	var masked maskedLine
	for _, run := range m.hiddenRuns() {
		if secret := unquote(run); len(secret) >= shortestSecret {
			masked.removed = append(masked.removed, secret)
		}
	}
	for secret := range s.texts {
		m.hideValue(secret)
	}
	masked.text = m.String()
	return masked
}

// hideFound hides what a platform finds in the text of one of its files.
func (s *secrets) hideFound(m lineMask, line shownLine, p *stack.Platform) {
	whole := shownLine{Span: line.File.Span(0, 0), guess: line.guess}
	spans, known := s.found[whole]
	if !known {
		spans = p.FindSecrets(line.File, line.guess, func(name string) bool { return s.isSecretKey(name, false) })
		s.found[whole] = spans
	}
	for _, span := range spans {
		m.hide(int(span.Start-line.Start), int(span.End-line.Start))
	}
}

// A lineMask is a line of text, and which of its bytes are hidden.
type lineMask struct {
	text   string
	hidden []bool
}

func (m lineMask) hide(start, end int) {
	for i := max(start, 0); i < min(end, len(m.text)); i++ {
		m.hidden[i] = true
	}
}

// hideValue hides a text wherever it stands, except as a key or within a longer name.
func (m lineMask) hideValue(secret string) {
	for end := 0; strings.Contains(m.text[end:], secret); {
		start := end + strings.Index(m.text[end:], secret)
		end = start + len(secret)
		isKey := strings.HasPrefix(m.text[end:], ":")
		inName := strings.HasPrefix(m.text[end:], "_") || strings.HasSuffix(m.text[:start], "_")
		if !isKey && !inName {
			m.hide(start, end)
		}
	}
}

// hiddenRuns returns each stretch of hidden text.
func (m lineMask) hiddenRuns() []string {
	var runs []string
	for start := 0; start < len(m.text); start++ {
		end := start
		for end < len(m.text) && m.hidden[end] {
			end++
		}
		if end > start && utf8.ValidString(m.text[start:end]) {
			runs = append(runs, m.text[start:end])
		}
		start = end
	}
	return runs
}

// String returns the line with a "*" for each hidden character, so that columns stay as they are.
func (m lineMask) String() string {
	var shown strings.Builder
	for i, r := range m.text {
		if m.hidden[i] {
			r = '*'
		}
		shown.WriteRune(r)
	}
	return shown.String()
}
