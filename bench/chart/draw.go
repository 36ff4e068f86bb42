package main

import (
	"fmt"
	"html"
)

// charted names the rows that the chart shows, and gives each a caption.
var charted = [][2]string{
	{"stream/SHA-1", "SHA-1, one stream"},
	{"stream/SHA-256", "SHA-256, one stream"},
	{"stream/SHA-512", "SHA-512, one stream"},
	{"short/`Sum256`, 32 bytes", "SHA-256, 32 bytes"},
	{"short/`Sum256`, 64 bytes", "SHA-256, 64 bytes"},
	{"batch/SHA-1, 64 x 4 KiB", "SHA-1, 64 × 4 KiB"},
	{"batch/SHA-256, 64 x 4 KiB", "SHA-256, 64 × 4 KiB"},
	{"batch/SHA-512, 64 x 4 KiB", "SHA-512, 64 × 4 KiB"},
	{"batch/HMAC-SHA-256, 256 x 64 bytes", "HMAC-SHA-256, 256 × 64 bytes"},
	{"batch/`SumPairs`, 1,024 pairs", "Merkle layer, 1,024 pairs"},
}

// draw returns an SVG image of our speed and the fastest peer's, as multiples of the standard library's.
func draw(rows map[string]row) []byte {
	const left, top, width, perUnit, barHeight, rowHeight = 215, 42, 775, 80, 13, 36
	height := top + len(charted)*rowHeight
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#222">
<rect width="100%%" height="100%%" fill="#fff"/>
`, width, height)
	text := func(x, y int, attributes, s string) {
		svg = fmt.Appendf(svg, "<text x=\"%d\" y=\"%d\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
	}
	bar := func(x, y int, name, colour string, speed float64) {
		svg = fmt.Appendf(svg, "<rect x=\"%d\" y=\"%d\" width=\"%.0f\" height=\"%d\" fill=\"%s\"/>\n", x, y, speed*perUnit, barHeight-1, colour)
		text(x+int(max(speed, 1)*perUnit)+6, y+10, `font-size="11"`, fmt.Sprintf("%.2f× %s", speed, name))
	}

	text(12, 22, `font-size="15" font-weight="bold"`, "Best speed as a multiple of Go's standard library (dashed), beside the fastest other library")
	for i, names := range charted {
		text(left-10, top+i*rowHeight+barHeight+3, `text-anchor="end"`, names[1])
		r := rows[names[0]]
		bar(left, top+i*rowHeight, "hashcore", "#0b6bcb", r.ours)
		bar(left, top+i*rowHeight+barHeight, r.peerName, "#aab3bd", r.peer)
	}
	svg = fmt.Appendf(svg, "<path d=\"M%d %d V%d\" stroke=\"#333\" stroke-dasharray=\"3 3\"/>\n", left+perUnit, top-4, height-6)
	return append(svg, "</svg>\n"...)
}
