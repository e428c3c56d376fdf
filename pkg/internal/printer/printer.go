// Package printer writes a report for people or for programs. In every format, text from the cluster stays text.
package printer

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf16"

	"sigs.k8s.io/yaml"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/rule"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Format is a value of -o.
type Format string

// The formats.
const (
	Default  Format = ""
	Wide     Format = "wide"
	JSON     Format = "json"
	YAML     Format = "yaml"
	Markdown Format = "markdown"
	SARIF    Format = "sarif"
	HTML     Format = "html"
)

// Formats lists the values that -o takes.
var Formats = []Format{Wide, JSON, YAML, Markdown, SARIF, HTML}

// View is what a format for people puts first.
type View int

// The views.
const (
	FullView View = iota
	PlanView
	SummaryView
)

// Options say how to print.
type Options struct {
	Format Format
	View   View
	Color  bool
	// Rules and Version describe the tool, for SARIF.
	Rules   []rule.Rule
	Version string
	// Remarks tell a person how the report came about. Formats for programs leave them out.
	Remarks []string
}

// Print writes the report.
func Print(out io.Writer, result *report.Report, options Options) error {
	buffered := bufio.NewWriter(out)
	var err error
	switch options.Format {
	case JSON, YAML:
		err = Encode(buffered, result, options.Format)
	case SARIF:
		err = Encode(buffered, sarifOf(result, options), JSON)
	case HTML:
		err = writePage(buffered, result, options)
	case Markdown:
		(&markdown{buffered}).report(result, options)
	default:
		newText(buffered, options).report(result)
	}
	if err != nil {
		return err
	}
	return buffered.Flush()
}

// Encode writes a value as JSON or YAML.
func Encode[T any](out io.Writer, value T, format Format) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	data := escapeForTerminal(encoded.Bytes())
	if format == YAML {
		converted, err := toYAML(data)
		if err != nil {
			return err
		}
		data = converted
	}
	_, err := out.Write(data)
	return err
}

// toYAML falls back on JSON's quoting, which is YAML too, where plain YAML would leave such a character bare.
func toYAML(data []byte) ([]byte, error) {
	converted, err := yaml.JSONToYAML(data)
	if !bytes.Equal(converted, escapeForTerminal(converted)) {
		return data, err
	}
	return converted, err
}

// escapeForTerminal escapes the characters that JSON allows in a string but a terminal would act on.
func escapeForTerminal(data []byte) []byte {
	acts := func(r rune) bool { return r >= unicode.MaxASCII && isHostile(r) && utf16.RuneLen(r) == 1 }
	if !bytes.ContainsFunc(data, acts) {
		return data
	}
	var escaped bytes.Buffer
	for _, r := range string(data) {
		if acts(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.Bytes()
}

// isHostile finds the characters that move the cursor, start an escape sequence or reorder text.
func isHostile(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Plain returns the text as one line that a terminal only displays.
func Plain(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if !strings.ContainsFunc(text, isHostile) {
		return text
	}
	var plain strings.Builder
	for _, r := range text {
		if isHostile(r) {
			plain.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			plain.WriteRune(r)
		}
	}
	return plain.String()
}
