package functions

import (
	"time"

	"github.com/zclconf/go-cty/cty/function/stdlib"

	"stack-lint/internal/value"
)

func timeFunctions() []definition {
	return []definition{
		{
			"formatdate(format string, time string) string",
			`A time, written in a format such as "YYYY-MM-DD".`, knownOnly, formatDate,
		},
		{"plantimestamp() string", "The time at which the plan is made.", partial, fresh},
		{
			"timeadd(time string, duration string) string",
			`A time, moved by a duration such as "1h30m".`, knownOnly, timeAdd,
		},
		{
			"timecmp(time string, other string) number",
			"Whether a time is before (-1), at (0) or after (1) another.", knownOnly, timeCompare,
		},
		{"timestamp() string", "The time at which the plan is applied.", partial, fresh},
	}
}

const timeForm = `a time such as "2006-01-02T15:04:05Z"`

// instant reads the argument at an index as a time, as strictly as Terraform does.
func (c *call) instant(i int) (t time.Time, ok bool) {
	text := c.str(i)
	t, err := time.Parse(time.RFC3339, text)
	// Go also takes an hour of one digit, and a comma before the fraction of a second.
	return t, err == nil && text[len("2006-01-02T15")] == ':' && text[len("2006-01-02T15:04:05")] != ','
}

func formatDate(c *call) *value.Value {
	if _, ok := c.instant(1); !ok {
		return c.reject(1, timeForm)
	}
	if result := c.library(stdlib.FormatDateFunc); result != nil {
		return result
	}
	return c.reject(0, "made of sequences such as YYYY, MM, DD and hh, with other letters in single quotes")
}

func timeAdd(c *call) *value.Value {
	start, ok := c.instant(0)
	if !ok {
		return c.reject(0, timeForm)
	}
	duration, err := time.ParseDuration(c.str(1))
	if err != nil {
		return c.reject(1, `a duration such as "1h30m", in units of up to hours`)
	}
	return c.text(start.Add(duration).Format(time.RFC3339))
}

func timeCompare(c *call) *value.Value {
	var times [2]time.Time
	for i := range times {
		t, ok := c.instant(i)
		if !ok {
			return c.reject(i, timeForm)
		}
		times[i] = t
	}
	return c.integer(times[0].Compare(times[1]))
}
