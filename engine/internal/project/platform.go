package project

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"stack-lint/engine/internal/model"
)

// PlatformOf returns the platform that a file is for. Both read CloudFormation's
// language: such a template is Heat's if it has a Heat environment or lives among
// Heat's templates.
func (x *Index) PlatformOf(e *Entry) *model.Platform {
	name, known := x.platforms[e]
	if !known {
		if name = cmp.Or(x.Heeded(x.Stated(e.File.Path), e), e.Platform); name == "" {
			name = x.guessPlatform(e)
		}
		x.platforms[e] = name
	}
	return x.Platform(name)
}

// Heeded returns the platform that is stated for a file, unless only the file's own can read it: one repository may hold both kinds.
func (x *Index) Heeded(stated string, e *Entry) string {
	if stated == "" || e.Platform == "" || e.Platform == stated {
		return stated
	}
	if e.Kind == Environment || x.Platform(e.Platform).Declares(e.File) && !x.Platform(stated).Declares(e.File) {
		return e.Platform
	}
	return stated
}

func (x *Index) guessPlatform(e *Entry) string {
	if needsAWSSyntax(e.File.Text) {
		return aws
	}
	if slices.ContainsFunc(x.namesakes(e), func(env *Entry) bool { return env.Platform == heat }) {
		return heat
	}
	// Neighbours decide, unless more of them need AWS. Further off, Heat must also be able to deploy the template,
	// as one repository may hold stacks for both.
	for dir, far := filepath.Dir(e.File.Path), false; ; dir, far = filepath.Dir(dir), true {
		c := x.censusOf(dir)
		switch {
		case !far && c.heatHere && c.heat >= c.aws:
			return heat
		case c.heat > 0 && c.heat >= c.aws && !x.needsAWS(e):
			return heat
		case c.heat > 0 || c.aws > 0 || dir == filepath.Dir(dir):
			return aws
		}
	}
}

// census counts the templates under a folder that only one platform could deploy.
type census struct {
	heat, aws int
	heatHere  bool
}

func (x *Index) censusOf(dir string) census {
	if x.census == nil {
		x.census = map[string]*census{}
		if slices.ContainsFunc(x.Entries, isHeatTemplate) {
			x.takeCensus()
		}
	}
	return *cmp.Or(x.census[dir], &census{})
}

func isHeatTemplate(e *Entry) bool { return e.Kind == Template && e.Platform == heat }

func (x *Index) takeCensus() {
	for _, e := range x.Entries {
		isHeat := isHeatTemplate(e)
		if e.Kind != Template || !isHeat && !x.needsAWS(e) {
			continue
		}
		for path := e.File.Path; path != filepath.Dir(path); path = filepath.Dir(path) {
			c := cmp.Or(x.census[filepath.Dir(path)], &census{})
			x.census[filepath.Dir(path)] = c
			if isHeat {
				c.heat, c.heatHere = c.heat+1, c.heatHere || path == e.File.Path
			} else {
				c.aws++
			}
		}
	}
}

// needsAWSSyntax reports whether a text uses forms that Heat cannot read at all, or lacks the version that Heat asks for.
func needsAWSSyntax(text string) bool {
	return !strings.Contains(text, "AWSTemplateFormatVersion") || slices.ContainsFunc([]string{"!Ref ", "!GetAtt ", "!Sub ", "Fn::Sub", "Fn::ImportValue", "AWS::Serverless"},
		func(form string) bool { return strings.Contains(text, form) })
}

func (x *Index) needsAWS(e *Entry) bool {
	// Heat has these as stock aliases, not as types.
	stock := []string{"AWS::CloudWatch::Alarm", "AWS::RDS::DBInstance"}
	return needsAWSSyntax(e.File.Text) || slices.ContainsFunc(typeNames(e.File.Text, "Type", "AWS::", "Custom::"), func(name string) bool {
		return !slices.Contains(stock, name) && x.Platform(heat).Catalog().Schema(name) == nil
	})
}
