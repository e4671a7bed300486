package provider

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"stack-lint/internal/types/rule/edit"
)

// A column is an item of the JSON text that describes a BigQuery table, as far as it decides what a change does.
type column struct {
	Name, Type, Mode string
	Fields           []column
}

// typeAliases gives the one name of each type of column that has two.
var typeAliases = map[string]string{"INT64": "INTEGER", "FLOAT64": "FLOAT", "BOOL": "BOOLEAN"}

func columnType(name string) string {
	name = strings.ToUpper(name)
	return cmp.Or(typeAliases[name], name)
}

func columnMode(name string) string { return cmp.Or(strings.ToUpper(name), "NULLABLE") }

// columnsChange asks something of the two versions of a table's columns. It does not hold of text that is not JSON.
func columnsChange(holds func(before, after []column) bool) edit.Question {
	return edit.Texts(func(oldText, newText string) bool {
		var before, after []column
		return json.Unmarshal([]byte(oldText), &before) == nil && json.Unmarshal([]byte(newText), &after) == nil &&
			holds(before, after)
	})
}

func columnNamed(columns []column, name string) *column {
	if i := slices.IndexFunc(columns, func(c column) bool { return c.Name == name }); i >= 0 {
		return &columns[i]
	}
	return nil
}

func dropsColumn(before, after []column) bool {
	return slices.ContainsFunc(before, func(c column) bool { return columnNamed(after, c.Name) == nil })
}

// needsNewTable reports whether the provider replaces a table for a change of its columns.
// It takes one that is dropped beside one that is added for a rename.
func needsNewTable(before, after []column) bool {
	return dropsColumn(before, after) && dropsColumn(after, before) || breaksColumn(before, after)
}

func breaksColumn(before, after []column) bool {
	return slices.ContainsFunc(after, func(now column) bool {
		was := columnNamed(before, now.Name)
		if was == nil {
			return now.Mode == "REQUIRED"
		}
		from := columnMode(was.Mode)
		to := columnMode(now.Mode)
		isRelaxed := from == "REQUIRED" && to == "NULLABLE"
		return columnType(was.Type) != columnType(now.Type) || from != to && !isRelaxed ||
			dropsColumn(was.Fields, now.Fields) || breaksColumn(was.Fields, now.Fields)
	})
}

// plainColumns rewrites the decoded JSON of some columns so that neither their order nor the spelling of a type or
// mode shows.
func plainColumns(v any) any {
	list, ok := v.([]any)
	if !ok {
		return v
	}
	byName := map[string]any{}
	for _, item := range list {
		fields, ok := item.(map[string]any)
		if !ok {
			return v
		}
		typeName, _ := fields["type"].(string)
		mode, _ := fields["mode"].(string)
		fields["type"] = columnType(typeName)
		fields["mode"] = columnMode(mode)
		fields["fields"] = plainColumns(fields["fields"])
		byName[edit.Text(fields["name"])] = fields
	}
	return byName
}
