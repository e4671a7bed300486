package cfn

import "stack-lint/engine/internal/glance"

// Recognizes reports whether a file is a template in this language, whichever platform it is for.
func Recognizes(f *glance.File) bool {
	return f.Has("AWSTemplateFormatVersion") || f.Has("Resources") && len(glance.Values(f.Text, "Type", "AWS::", "OS::", "Custom::")) > 0
}
