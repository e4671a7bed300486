package convert

import (
	"math"
	"strconv"
	"strings"

	"stack-lint/internal/value"
	"stack-lint/schema"
)

// Scalar converts a value to a String, a Number or a Boolean, or returns nil if it cannot be one. Integer means Number,
// as Terraform has only one type of number. Null and failed values stay as they are.
func Scalar(v *value.Value, kind schema.Kind) *value.Value {
	kind = family(kind)
	from := family(v.Shape())
	switch {
	case kind == schema.Any || from == kind || v.Missing() || v.Kind == value.Failed:
		return v
	case isCollection(from) || isCollection(kind):
		return nil
	case from != schema.Any && from != schema.String && kind != schema.String:
		return nil
	case v.IsTerm(value.Choice):
		converted, _ := choice(&Type{Kind: kind}, v)
		return converted
	case v.Kind == value.Unknown:
		return v.Typed(kind)
	case kind == schema.String:
		return value.NewString(Text(v)).From(v)
	case kind == schema.Number:
		return parseNumber(v)
	case v.Str == "true" || v.Str == "1":
		return value.NewBool(true).From(v)
	case v.Str == "false" || v.Str == "0":
		return value.NewBool(false).From(v)
	}
	return nil
}

func parseNumber(text *value.Value) *value.Value {
	if n, err := strconv.ParseInt(text.Str, 10, 64); err == nil {
		return value.NewInt(n).From(text)
	}
	// Go reads more than Terraform does: hexadecimal numbers, underscores and "NaN".
	digits := strings.TrimLeft(text.Str, "+-")
	if strings.Trim(digits, "0123456789.eE+-") != "" && digits != "Inf" && digits != "inf" {
		return nil
	}
	f, err := strconv.ParseFloat(text.Str, 64)
	if err != nil && !math.IsInf(f, 0) {
		return nil
	}
	return Number(f).From(text)
}

// Number returns a number, which is an Int if it is whole and fits.
func Number(f float64) *value.Value {
	if f == math.Trunc(f) && math.Abs(f) < 1<<63 {
		return value.NewInt(int64(f))
	}
	return value.NewFloat(f)
}

// Text returns a known scalar as Terraform writes it. A number never has an exponent.
func Text(v *value.Value) string {
	if v.Kind == value.Float {
		return strconv.FormatFloat(v.Float, 'f', -1, 64)
	}
	return v.JSONText()
}

// family is the kind as Terraform sees it.
func family(kind schema.Kind) schema.Kind {
	if kind == schema.Integer {
		return schema.Number
	}
	return kind
}

func isCollection(kind schema.Kind) bool { return kind == schema.List || kind == schema.Map }
