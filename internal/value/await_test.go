package value

import (
	"testing"

	"stack-lint/schema"
)

func TestAChainOfCallsAwaitsAValueOnce(t *testing.T) {
	id := NewUnknown(schema.String, Term{Op: ID, Name: "a"})
	v := NewMap().Awaiting(id)
	for range 10 {
		v = NewMap().AwaitingLike(v).AwaitingLike(v)
	}
	if got := v.awaited(); len(got) != 1 || got[0] != id {
		t.Errorf("it awaits %d values", len(got))
	}
}
