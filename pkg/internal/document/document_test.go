package document

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"testing/iotest"

	"github.com/go-json-experiment/json/jsontext"

	"golang.org/x/text/encoding/unicode"
)

func names(input string) ([]string, error) {
	var found []string
	err := Walk(iotest.HalfReader(strings.NewReader(input)), "f", Visitor{Object: func(object Object) error {
		var named struct {
			Metadata struct {
				Name string `json:"name"`
			} `json:"metadata"`
		}
		err := Unmarshal(object.JSON, &named)
		found = append(found, object.APIVersion+" "+object.Kind+" "+named.Metadata.Name)
		return err
	}})
	return found, err
}

func gzipped(text string) string {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return packed.String()
}

func utf16(text string, order unicode.Endianness, mark unicode.BOMPolicy) string {
	encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
	return encoded
}

const (
	jsonA = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}`
	jsonB = `{"metadata": {"name": "b"}, "kind": "Pod", "apiVersion": "v1"}`
	yamlA = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n  annotations:\n    script: |\n      # kept\n      ---\n"
	yamlB = "apiVersion: v1\nkind: Pod\nmetadata: {name: b}\n"
)

var layouts = map[string]string{
	"JSON list":            "{\n  \"apiVersion\": \"v1\",\n  \"items\": [\n" + jsonA + ",\n" + jsonB + "],\n  \"kind\": \"List\"\n}\n",
	"JSON objects":         jsonA + jsonB,
	"JSON lists in a row":  `{"kind": "List", "items": [` + jsonA + "]}\nWarning: v1 is old\n" + `{"kind": "List", "items": [` + jsonB + "]}",
	"JSON array":           "[" + jsonA + ", " + jsonB + "]",
	"JSON typed list":      `{"kind": "PodList", "apiVersion": "v1", "items": [{"metadata": {"name": "a"}}, {"metadata": {"name": "b"}}]}`,
	"JSON nested list":     `{"kind": "List", "items": [{"kind": "List", "items": [` + jsonA + "]}, " + jsonB + "]}",
	"JSON, then YAML":      jsonA + "\n---\n" + yamlB,
	"YAML documents":       yamlA + "---\n" + yamlB,
	"YAML, no separator":   yamlA + yamlB,
	"YAML, empty between":  "%YAML 1.1\n---\n---\n# nothing\n--- # first\n" + yamlA + "...\n---\nnull\n---\n" + yamlB + "---\n",
	"YAML after separator": "--- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n--- " + jsonB,
	"YAML typed list":      "apiVersion: v1\nitems:\n- metadata: {name: a}\n- metadata: {name: b}\nkind: PodList\n",
	"YAML aliases":         "kind: List\nitems:\n  - &pod {apiVersion: v1, kind: Pod, metadata: {name: a}}\n  - <<: *pod\n    metadata: {name: b}\n",
	"KYAML":                "---\n{\n  apiVersion: \"v1\",\n  kind: \"Pod\",\n  metadata: {name: \"a\",},\n}\n---\n" + yamlB,
}

func TestEveryLayoutInEveryEncoding(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	for layout, text := range layouts {
		for encoding, input := range map[string]string{
			"plain":      text,
			"CRLF":       crlf(text),
			"BOM":        "\uFEFF" + text,
			"PowerShell": utf16(crlf(text), unicode.LittleEndian, unicode.UseBOM),
			"UTF-16BE":   utf16(text, unicode.BigEndian, unicode.IgnoreBOM),
			"gzip":       gzipped("\uFEFF" + text),
			"chatter":    "Warning: v1 Endpoints is deprecated\nE0102 03:04:05.678901 1 memcache.go:1] no\n\n# saved by hand\n" + text,
		} {
			if got, err := names(input); err != nil || !slices.Equal(got, []string{"v1 Pod a", "v1 Pod b"}) {
				t.Errorf("%s, %s: got %q, %v", layout, encoding, got, err)
			}
		}
	}
}

func TestLargeListsAreStreamed(t *testing.T) {
	const count = 400
	filler := strings.Repeat("x", 100_000) // Together they pass MaxSize, and each line passes the read buffer.
	yamlItem := "- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: a\n    uid: " + filler + "\n"
	jsonItem := `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a", "uid": "` + filler + `"}}`
	for _, input := range []string{
		"apiVersion: v1\nitems:\n" + strings.Repeat(yamlItem, count) + "kind: List\n",
		`{"items": [` + strings.Repeat(jsonItem+",", count-1) + jsonItem + `], "kind": "List"}`,
	} {
		if got, err := names(input); err != nil || len(got) != count {
			t.Errorf("got %d objects, %v", len(got), err)
		}
	}
}

func TestBadInputNamesThePlace(t *testing.T) {
	laughs := "apiVersion: v1\nkind: Pod\nl0: &l0 " + strings.Repeat("x", 1000) + "\n"
	for i := 1; i < 9; i++ {
		laughs += fmt.Sprintf("l%d: &l%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*l%d,", i-1), 9))
	}
	for input, want := range map[string]string{
		"":                           "f: holds no Kubernetes objects",
		"# only a comment\n---\n":    "f: holds no Kubernetes objects",
		"NAME READY\nweb 1/1\n":      "f:1: not a Kubernetes object",
		yamlB + "---\nreplicas: 3\n": "f:5: not a Kubernetes object",
		yamlB + "---\n" + yamlB + "a: b: hunter2\n":                                                               "f:8: invalid YAML",
		yamlB + "password: *hunter2\n":                                                                            "invalid YAML: unknown anchor",
		"apiVersion: v1\nitems:\n- " + jsonA + "\n":                                                               "cut short",
		"{\"items\": [\n" + jsonA + ",\n{\"kind\"":                                                                "f:3: the JSON is cut short",
		jsonA + "\n\n{\"a\" 1}\n" + jsonB:                                                                         "f:3: invalid JSON",
		`{"kind": "PodList", "apiVersion": "v1", "metadata": {"continue": "x"}, "items": []}`:                     "only one page",
		`{"kind": "Pod", "apiVersion": "v1", "metadata": {"name": ["hunter2"]}}`:                                  "metadata.name has the wrong type",
		gzipped(jsonA)[:30]:                                                                                       "gzip data is damaged or cut short",
		gzipped(strings.Repeat(jsonA+strings.Repeat(" ", 1<<20), 40)):                                             "grows more than the limit",
		`{"a": "` + strings.Repeat("x", MaxSize) + `"}`:                                                           "larger than the limit of 32 MiB",
		`{"kind": "Pod", "apiVersion": "v1", "a": ` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + "}": "nested deeper than the limit",
		laughs: "aliases make the document larger than the limit",
	} {
		if _, err := names(input); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %q", input, err, want)
		}
	}
}

func FuzzWalk(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, input string) {
		plain, err := names(input)
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Fatalf("the error %q does not name the file", err)
			}
			return
		}
		if packed, err := names(gzipped(input)); !strings.HasPrefix(input, "\x1f\x8b") && (err != nil || !slices.Equal(plain, packed)) {
			t.Fatalf("plain gives %q, but gzipped %q, %v", plain, packed, err)
		}
	})
}

func TestOldLineEndsAndSlashComments(t *testing.T) {
	for _, text := range []string{"apiVersion: v1\rkind: A\r---\rapiVersion: v1\rkind: B\r", "// exported\n{\"apiVersion\": \"v1\", \"kind\": \"A\"}\n  // and\n{\"apiVersion\": \"v1\", \"kind\": \"B\"}"} {
		kinds := ""
		err := Walk(strings.NewReader(text), "file", Visitor{Object: func(object Object) error {
			kinds += object.Kind
			return nil
		}})
		if err != nil || kinds != "AB" {
			t.Errorf("%q gave %q, %v", text, kinds, err)
		}
	}
}

func FuzzMembersAreThoseOfTheDecoder(f *testing.F) {
	f.Add([]byte(`{"a": [1, {"b": "}\\"}], "\u0063": null , "d":{}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		got := map[string]string{}
		scanErr := Members(data, func(name string, value []byte) bool {
			got[name] = string(value)
			return true
		})
		var want map[string]jsontext.Value
		if !jsontext.Value(data).IsValid() || Unmarshal(data, &want) != nil || want == nil {
			return
		}
		if scanErr != nil || !maps.EqualFunc(got, want, func(a string, b jsontext.Value) bool { return a == string(b) }) {
			t.Errorf("got %q and %v, want %q", got, scanErr, want)
		}
	})
}
