// Package shell makes text from the cluster safe to paste into a POSIX shell.
package shell

import (
	"fmt"
	"strings"
	"unicode"
)

// Quote returns the word as a single shell argument, unchanged where that is safe.
func Quote(word string) string {
	if word != "" && !strings.ContainsFunc(word, isSpecial) {
		return word
	}
	if strings.ContainsFunc(word, unicode.IsControl) {
		return escaped(word)
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Join quotes each word and joins them into a command line.
func Join(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = Quote(word)
	}
	return strings.Join(quoted, " ")
}

func isSpecial(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("-_./:=,@%+", r)
}

// escaped keeps a word on one line. A shell that lacks $'...' takes the escapes literally, which is still one word.
func escaped(word string) string {
	var text strings.Builder
	for _, b := range []byte(word) {
		if b < ' ' || b > '~' || b == '\'' || b == '\\' {
			fmt.Fprintf(&text, `\x%02x`, b)
		} else {
			text.WriteByte(b)
		}
	}
	return "$'" + text.String() + "'"
}
