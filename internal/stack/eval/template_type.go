package eval

import (
	"path/filepath"
	"slices"

	"stack-lint/internal/model"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

// templateType describes a template as a type: its parameters are properties and its outputs attributes.
func (s *Stack) templateType(template *model.Module) *schema.Type {
	if t := s.templateTypes[template]; t != nil {
		return t
	}
	properties := &schema.Property{
		Kind:   schema.Map,
		Fields: make(map[string]*schema.Property, len(template.Parameters.All)),
		Open:   template.Incomplete,
	}
	t := &schema.Type{
		Name: filepath.Base(s.Files.Reader.Unit(template.Doc.File.Path)), Description: template.Description,
		Properties: properties, Attributes: map[string]*schema.Attribute{}, OpenAttributes: template.Incomplete,
	}
	fields := make([]schema.Property, len(template.Parameters.All))
	for i, p := range template.Parameters.All {
		if p.Type != nil {
			fields[i] = p.Type.Property
			// A null among the environment's defaults takes the template's own away.
			if given := s.Environment.Default(p.Name); given.Is(value.Null) || given == nil && p.Default == nil {
				properties.Required = append(properties.Required, p.Name)
			}
		}
		fields[i].Description = p.Description
		properties.Fields[p.Name] = &fields[i]
	}
	slices.Sort(properties.Required)
	for _, name := range s.Semantics.Nesting().Attributes {
		t.Attributes[name] = &schema.Attribute{}
	}
	for _, output := range template.Outputs.All {
		t.Attributes[output.Name] = &schema.Attribute{Description: output.Description}
	}
	s.templateTypes[template] = t
	return t
}
