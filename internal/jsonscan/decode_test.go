package jsonscan

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

const sample = ` {"a": [1, -2.5e3, true, false, null, [], {}, [[0]]], "b\u00e9\n": {"c": "d\"\\", "c": "é"} , "": 12345678901234567890}`

func asWritten(n json.Number) any { return n }

func TestDecodeAgreesWithTheStandardLibrary(t *testing.T) {
	for _, text := range []string{sample, "7", `"x"`, "null", "[ ]"} {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		var want any
		if err := decoder.Decode(&want); err != nil {
			t.Fatal(err)
		}
		if got := Decode(text, asWritten); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, want %#v", text, got, want)
		}
	}
}

func TestTextThatIsCutShortIsNotFinished(t *testing.T) {
	for end := range len(sample) {
		s := New(sample[:end])
		if s.decode(asWritten); s.Finished() {
			t.Errorf("%q passes for whole", sample[:end])
		}
	}
}
