// Command picture turns coloured terminal output into an SVG, for the README.
package main

import (
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

const (
	columns               = 118
	cellWidth, lineHeight = 7.8, 18
	margin                = 14
	paper, ink            = "#16191d", "#d8dce0"
)

var (
	styled = regexp.MustCompile(`\x1b\[([\d;]+)m([^\x1b]*)\x1b\[[\d;]+m|([^\x1b]+)`)
	colors = map[string]string{"2": "#8b939b", "31": "#ff7b72", "32": "#6fdc8c", "33": "#ffc95c", "35": "#ce9bff", "36": "#6cc7e6"}
)

func main() {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		log.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(string(input), "\t", "  ")), "\n")
	fmt.Printf(`<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" font-family="ui-monospace,Menlo,Consolas,monospace" font-size="13" xml:space="preserve">`+"\n",
		columns*cellWidth+2*margin, len(lines)*lineHeight+2*margin)
	fmt.Printf(`<rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for row, line := range lines {
		column := 0
		for _, span := range styled.FindAllStringSubmatch(line, -1) {
			text := span[2] + span[3]
			text = text[:min(len(text), columns-column)]
			draw(text, strings.Split(span[1], ";"), margin+float64(column)*cellWidth, margin+row*lineHeight)
			column += len(text)
		}
	}
	fmt.Println("</svg>")
}

func draw(text string, codes []string, x float64, y int) {
	const bold, reverse, baseline = "1", "7", 13
	color, weight, width := ink, "normal", float64(len(text))*cellWidth
	for _, code := range codes {
		if colors[code] != "" {
			color = colors[code]
		}
	}
	if slices.Contains(codes, bold) {
		weight = "bold"
	}
	if slices.Contains(codes, reverse) {
		fmt.Printf(`<rect x="%.1f" y="%d" width="%.1f" height="%d" fill="%s"/>`, x, y, width, lineHeight, color)
		color = paper
	}
	fmt.Printf(`<text x="%.1f" y="%d" textLength="%.1f" fill="%s" font-weight="%s" style="white-space:pre">%s</text>`+"\n", x, y+baseline, width, color, weight, html.EscapeString(text))
}
