// Package redact takes credentials out of text that is about to be printed or stored.
package redact

import (
	"regexp"
	"strings"
)

// Mask stands where a value was.
const Mask = "***"

var (
	urlUser = regexp.MustCompile(`(://)[^\s/"]+@`)
	// A proxy may be given without a scheme, and its password may hold any character.
	proxyUser = regexp.MustCompile(`(?i)(_proxy"?(?:=|,"value":"|\n\s*value: ['"]?)(?:\w+://)?)[^\n"]*@`)
)

// URLs masks the user and password of every URL, and of every proxy variable in YAML, JSON or a shell assignment.
func URLs(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return urlUser.ReplaceAllString(proxyUser.ReplaceAllString(text, "${1}"+Mask+"@"), "${1}"+Mask+"@")
}
