package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// batchSize is how much of a YAML list's items is parsed at once. A list smaller than this is parsed whole, so
// aliases between its items work.
const batchSize = 1 << 20

// yamlDocument gathers the lines of one document.
type yamlDocument struct {
	text []byte
	// firstLine is where text starts in the file, moved on as batches of items are cut out of it.
	firstLine int
	// itemsAt is the offset in text of the list's items while they are being read, and otherwise 0.
	itemsAt    int
	itemPrefix []byte
	versioned  bool
}

func (w *walker) walkYAML() error {
	w.input.dropComments = false
	document := &yamlDocument{firstLine: w.input.newlines + 1}
	for {
		lineNumber := w.input.newlines + 1
		line, err := w.input.piece()
		switch {
		case errors.Is(err, io.EOF):
			return w.finishYAML(document)
		case errors.Is(err, errTooLarge):
			return atLine(document.firstLine, fmt.Errorf("a document is %w", errTooLarge))
		case err != nil:
			return err
		}
		startsLine := len(document.text) == 0 || document.text[len(document.text)-1] == '\n'
		if startsLine && bytes.HasPrefix(line, []byte("apiVersion:")) {
			// Output appended with >> has no separator.
			if document.versioned {
				if err := w.finishYAML(document); err != nil {
					return err
				}
				document = &yamlDocument{firstLine: lineNumber}
			}
			document.versioned = true
		}
		if startsLine && document.startsItem(line) && len(document.text)-document.itemsAt > batchSize {
			if err := w.flushItems(document); err != nil {
				return err
			}
		}
		document.text = append(document.text, line...)
		if startsLine && string(bytes.TrimRight(line, " \r\n")) == "items:" {
			document.itemsAt = len(document.text)
		}
	}
}

func (d *yamlDocument) startsItem(line []byte) bool {
	content := bytes.TrimLeft(line, " ")
	if d.itemsAt == 0 || len(bytes.TrimSpace(content)) == 0 || content[0] == '#' {
		return false
	}
	if d.itemPrefix == nil && content[0] == '-' {
		d.itemPrefix = bytes.Clone(line[:len(line)-len(content)+1])
	}
	if d.itemPrefix != nil && bytes.HasPrefix(line, d.itemPrefix) {
		return true
	}
	if line[0] != ' ' {
		d.itemsAt = 0
	}
	return false
}

func (w *walker) flushItems(d *yamlDocument) error {
	batch := d.text[d.itemsAt:]
	batchLine := d.firstLine + bytes.Count(d.text[:d.itemsAt], []byte("\n"))
	converted, err := toJSON(batch, batchLine)
	if err != nil {
		return err
	}
	d.firstLine += bytes.Count(batch, []byte("\n"))
	d.text, w.line = d.text[:d.itemsAt], func() int { return batchLine }
	return atLine(batchLine, w.items(jsontext.NewDecoder(bytes.NewBuffer(converted), lenient)))
}

func (w *walker) finishYAML(d *yamlDocument) error {
	converted, err := toJSON(d.text, d.firstLine)
	if err != nil || string(converted) == "null" || string(converted) == "{}" {
		return err
	}
	w.line = func() int { return d.firstLine }
	return atLine(d.firstLine, w.document(jsontext.NewDecoder(bytes.NewBuffer(converted), lenient)))
}

// ToJSON converts one YAML document within the limits. An error names the line and quotes none of the text.
func ToJSON(text []byte) ([]byte, error) { return toJSON(text, 1) }

var (
	yamlPlace = regexp.MustCompile(`line (\d+): `)
	// quotedInput matches where the parser's messages go on to quote the document, which may be a Secret.
	quotedInput = regexp.MustCompile(`(?s)(anchor|map key|key of type|cannot decode|unsupported value)\b.*`)
	yamlAnchor  = regexp.MustCompile(`[\s\[{,:]&[\w-]`)
)

func toJSON(text []byte, firstLine int) ([]byte, error) {
	if bytes.IndexByte(text, '&') >= 0 && yamlAnchor.Match(text) && expandsTooFar(text) {
		return nil, atLine(firstLine, fmt.Errorf("its YAML aliases make the document %w", errTooLarge))
	}
	converted, err := yaml.YAMLToJSON(text)
	if err == nil {
		return converted, nil
	}
	message, line := strings.TrimPrefix(err.Error(), "yaml: "), firstLine
	if place := yamlPlace.FindStringSubmatch(message); place != nil {
		within, _ := strconv.Atoi(place[1])
		message, line = strings.Replace(message, place[0], "", 1), firstLine+within-1
	}
	return nil, atLine(line, errors.New("invalid YAML: "+quotedInput.ReplaceAllString(message, "$1")))
}

func expandsTooFar(text []byte) bool {
	var root yamlv3.Node
	if yamlv3.Unmarshal(text, &root) != nil {
		return false // The conversion reports it.
	}
	sizes := map[*yamlv3.Node]int{}
	var size func(*yamlv3.Node) int
	size = func(node *yamlv3.Node) int {
		if node.Alias != nil {
			return sizes[node.Alias]
		}
		total := len(node.Value) + len(`"",`)
		for _, child := range node.Content {
			total = min(total+size(child), MaxSize+1)
		}
		if node.Anchor != "" {
			sizes[node] = total
		}
		return total
	}
	return size(&root) > MaxSize
}
