package functions

import (
	"cmp"
	"math"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"stack-lint/internal/platform/terraform/convert"
	"stack-lint/internal/value"
	"stack-lint/schema"
)

func numberFunctions() []definition {
	return []definition{
		{"abs(number number) number", "A number without its sign.", knownOnly, abs},
		{"ceil(number number) number", "A number, rounded up.", knownOnly, rounding(math.Ceil)},
		{"floor(number number) number", "A number, rounded down.", knownOnly, rounding(math.Floor)},
		{"log(number number, base number) number", "The logarithm of a number.", knownOnly, logarithm},
		{"max(numbers number...) number", "The greatest of some numbers.", knownOnly, extreme(1)},
		{"min(numbers number...) number", "The least of some numbers.", knownOnly, extreme(-1)},
		{
			"parseint(digits any, base number) number",
			"The whole number that digits spell in a base.", knownOnly, parseInt,
		},
		{"pow(number number, power number) number", "A number raised to a power.", knownOnly, power},
		{"signum(number number) number", "The sign of a whole number: -1, 0 or 1.", knownOnly, signum},
		{"sum(numbers list) number", "The total of a list or set of numbers.", knownOnly, sum},
		{
			"range(start number, [limit number], [step number]) list(number)",
			"The numbers from a start up to, but without, a limit. A lone argument is the limit.", knownOnly, numberRange,
		},
	}
}

func abs(c *call) *value.Value { return c.fromCty(toCty(c.args[0]).Absolute()) }

func rounding(round func(float64) float64) func(*call) *value.Value {
	return func(c *call) *value.Value {
		if c.args[0].Kind == value.Int {
			return c.made(value.NewInt(c.args[0].Int))
		}
		return c.made(convert.Number(round(c.float(0))))
	}
}

func logarithm(c *call) *value.Value { return c.real(math.Log(c.float(0)) / math.Log(c.float(1))) }

func power(c *call) *value.Value { return c.real(math.Pow(c.float(0), c.float(1))) }

func (c *call) real(f float64) *value.Value {
	if math.IsNaN(f) {
		return c.failAt("the result is not a real number")
	}
	return c.made(convert.Number(f))
}

// extreme returns the function that picks the greatest argument, or with a sign of -1 the least.
func extreme(sign int) func(*call) *value.Value {
	return func(c *call) *value.Value {
		best := 0
		for i, arg := range c.args {
			if cmp.Or(cmp.Compare(c.float(i), c.float(best)), cmp.Compare(arg.Int, c.args[best].Int)) == sign {
				best = i
			}
		}
		return c.fromCty(toCty(c.args[best]))
	}
}

// mostDigits bounds what parseint reads, which takes more than linear time.
const mostDigits = 10_000

func parseInt(c *call) *value.Value {
	base := c.args[1]
	switch {
	case c.args[0].Kind != value.String:
		return c.wrongType(0, "a string")
	case base.Kind != value.Int || base.Int < 2 || base.Int > big.MaxBase:
		return c.reject(1, "a whole number from 2 to 62")
	case len(c.str(0)) > mostDigits:
		return c.unknown()
	}
	n, ok := new(big.Int).SetString(c.str(0), int(base.Int))
	switch {
	case !ok:
		return c.reject(0, "a whole number in that base")
	case !n.IsInt64():
		return c.unknown()
	}
	return c.made(value.NewInt(n.Int64()))
}

func signum(c *call) *value.Value {
	if fault := c.fraction(0); fault != nil {
		return fault
	}
	return c.integer(cmp.Compare(c.args[0].Int, 0))
}

func sum(c *call) *value.Value {
	if len(c.args[0].Items) == 0 {
		return c.Fail(c.args[0], "the list must not be empty")
	}
	total := cty.Zero
	for _, item := range c.args[0].Parts() {
		number := convert.Scalar(item, schema.Number)
		if number.Missing() {
			return c.Want(item, "each item", "a number")
		}
		next := toCty(number)
		if total.AsBigFloat().IsInf() && next.RawEquals(total.Negate()) {
			return c.real(math.NaN())
		}
		total = total.Add(next)
	}
	return c.fromCty(total)
}

func numberRange(c *call) *value.Value {
	if result := c.library(stdlib.RangeFunc); result != nil {
		return result
	}
	return c.failAt("the step must lead from the start to the limit, in at most 1,024 numbers")
}
