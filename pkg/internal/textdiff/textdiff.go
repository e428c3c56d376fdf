// Package textdiff makes unified diffs, and takes them apart again for display.
package textdiff

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Mark is the first character of a line in a unified diff.
type Mark byte

// The marks.
const (
	Same    Mark = ' '
	Removed Mark = '-'
	Added   Mark = '+'
	Hunk    Mark = '@'
)

// DefaultContext is the usual number of unchanged lines around a change.
const DefaultContext = 3

// piece is a line or a word, with what became of it.
type piece struct {
	mark Mark
	text string
}

var marks = map[diffmatchpatch.Operation]Mark{diffmatchpatch.DiffEqual: Same, diffmatchpatch.DiffDelete: Removed, diffmatchpatch.DiffInsert: Added}

// compare has go-diff treat each piece as one character.
func compare(before, after []string) []piece {
	const firstCode = 0xE000 // Past the surrogates, which do not survive in a string.
	codes, texts := map[string]rune{}, []string{}
	encode := func(pieces []string) []rune {
		encoded := make([]rune, len(pieces))
		for i, text := range pieces {
			if codes[text] == 0 {
				codes[text], texts = firstCode+rune(len(texts)), append(texts, text) //nolint:gosec // An object has far fewer lines.
			}
			encoded[i] = codes[text]
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // A time limit would make the result depend on the machine.
	var pieces []piece
	for _, run := range differ.DiffMainRunes(encode(before), encode(after), false) {
		for _, code := range run.Text {
			pieces = append(pieces, piece{marks[run.Type], texts[code-firstCode]})
		}
	}
	return pieces
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// Unified returns the diff with that many lines of context, or nothing for equal texts.
func Unified(beforeName, afterName, before, after string, context int) string {
	if before == after {
		return ""
	}
	lines := compare(splitLines(before), splitLines(after))
	shown := make([]bool, len(lines))
	context = min(context, len(lines))
	for i, line := range lines {
		for near := max(i-context, 0); line.mark != Same && near <= min(i+context, len(lines)-1); near++ {
			shown[near] = true
		}
	}
	var diff strings.Builder
	fmt.Fprintf(&diff, "--- %s\n+++ %s\n", beforeName, afterName)
	var seenBefore, seenAfter int
	for start, end := 0, 0; start < len(lines); start = end {
		var body strings.Builder
		firstBefore, firstAfter := seenBefore, seenAfter
		for ; end < len(lines) && shown[end] == shown[start]; end++ {
			body.WriteString(string(lines[end].mark) + lines[end].text + "\n")
			if lines[end].mark != Added {
				seenBefore++
			}
			if lines[end].mark != Removed {
				seenAfter++
			}
		}
		if shown[start] {
			fmt.Fprintf(&diff, "@@ -%s +%s @@\n%s", span(firstBefore, seenBefore), span(firstAfter, seenAfter), body.String())
		}
	}
	return diff.String()
}

// span follows diff in naming the line before an empty range.
func span(from, to int) string { return fmt.Sprintf("%d,%d", min(from+1, to), to-from) }

// Line is one line of a diff, without its mark.
type Line struct {
	Mark  Mark
	Parts []Part
}

// Part is a stretch of a line. Changed marks the words in which the line differs from the one that it replaces.
type Part struct {
	Text    string
	Changed bool
}

// Text is the whole line.
func (l Line) Text() string {
	var text strings.Builder
	for _, part := range l.Parts {
		text.WriteString(part.Text)
	}
	return text.String()
}

// Parse takes apart what Unified made.
func Parse(diff string) (beforeName, afterName string, lines []Line) {
	raw := splitLines(diff)
	if len(raw) < 2 {
		return "", "", nil
	}
	for _, text := range raw[2:] {
		if text != "" {
			lines = append(lines, Line{Mark: Mark(text[0]), Parts: []Part{{Text: text[1:]}}})
		}
	}
	for start := 0; start < len(lines); {
		removed, added := Block(lines[start:])
		pairUp(removed, added)
		start += max(len(removed)+len(added), 1)
	}
	return strings.TrimPrefix(raw[0], "--- "), strings.TrimPrefix(raw[1], "+++ "), lines
}

// Block returns the removed lines at the start of lines, and the added ones that follow them.
func Block(lines []Line) (removed, added []Line) {
	end := func(from int, mark Mark) int {
		for from < len(lines) && lines[from].Mark == mark {
			from++
		}
		return from
	}
	middle := end(0, Removed)
	return lines[:middle], lines[middle:end(middle, Added)]
}

var (
	word = regexp.MustCompile(`\w+|\W`)
	// subject is the key or flag that a line sets.
	subject = regexp.MustCompile(`^[^:=]*[:=]`)
)

// pairUp highlights the words of each line that was replaced by one for the same key or flag.
func pairUp(removed, added []Line) {
	const longest = 4096 // Comparing words takes quadratic time.
	for i := range removed {
		before := removed[i].Text()
		key := subject.FindString(before)
		at := slices.IndexFunc(added, func(line Line) bool { return key != "" && strings.HasPrefix(line.Parts[0].Text, key) })
		if at < 0 || len(before)+len(added[at].Text()) > longest {
			continue
		}
		words := compare(word.FindAllString(before, -1), word.FindAllString(added[at].Text(), -1))
		removed[i].Parts, added[at].Parts = side(words, Removed), side(words, Added)
		added = added[at+1:]
	}
}

func side(words []piece, own Mark) []Part {
	var parts []Part
	for _, w := range words {
		switch last := len(parts) - 1; {
		case w.mark != Same && w.mark != own:
		case last >= 0 && parts[last].Changed == (w.mark == own):
			parts[last].Text += w.text
		default:
			parts = append(parts, Part{w.text, w.mark == own})
		}
	}
	return parts
}
