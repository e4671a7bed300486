package model

import "cmp"

// ParameterNoun is what the module's users call a parameter, such as "variable".
func (m *Module) ParameterNoun() string {
	const usual = "parameter"
	if m.Language == nil {
		return usual
	}
	return cmp.Or(m.Language.ParameterNoun, usual)
}
