package document

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

var testPruning = Pruning{"a": nil, "b": Pruning{"a": nil}, "c": KeepIf(func(value []byte) bool { return !bytes.Contains(value, []byte("0")) })}

func TestPruning(t *testing.T) {
	for input, want := range map[string]string{
		`{"a": 1}`:                                  `{}`,
		` { "a" : {"x": "}"} , "z" : [1, 2] } `:     `{"z":[1, 2]}`,
		`{"z": "\\", "b": {"a": 1, "z": {"a": 1}}}`: `{"z":"\\","b":{"z":{"a": 1}}}`,
		`{"b": [{"a": 1}, null, {"z": 1}], "a": 1}`: `{"b":[{},null,{"z":1}]}`,
		`{"c": [0, 1, 0, 2, 0], "b": []}`:           `{"c":[1,2],"b":[]}`,
		`{"c": 0, "b": null}`:                       `{"b":null}`,
	} {
		if got := string(testPruning.Apply(nil, []byte(input))); got != want {
			t.Errorf("%s gave %s, want %s", input, got, want)
		}
	}
}

func FuzzPrunedJSONStaysValid(f *testing.F) {
	f.Add([]byte(`{"a": [1], "b": [{"a": "\"", "z": 1}, [2]], "c": [0, {"z": 1}], "z": {"a": null}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		left := testPruning.Apply(nil, data)
		if !jsontext.Value(data).IsValid() || Members(data, func(string, []byte) bool { return true }) != nil {
			return
		}
		if !jsontext.Value(left).IsValid() || !bytes.Equal(Member(left, "z"), Member(data, "z")) {
			t.Errorf("%s gave %s", data, left)
		}
	})
}
