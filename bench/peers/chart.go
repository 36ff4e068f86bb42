package main

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/hashcore/hashcore/bench/internal/suite"
)

// charted names the rows that the chart shows, and gives each a caption.
var charted = [][2]string{
	{"SHA-256", "SHA-256, one stream"},
	{"SHA-512", "SHA-512, one stream"},
	{"`Sum256`, 32 bytes", "SHA-256, 32 bytes"},
	{"`Key.Append`, against Reset, Write, Sum", "HMAC-SHA-256, 32 bytes"},
	{"SHA-1, 64 x 4 KiB", "SHA-1, 64 × 4 KiB"},
	{"SHA-256, 64 x 4 KiB", "SHA-256, 64 × 4 KiB"},
	{"SHA-512, 64 x 4 KiB", "SHA-512, 64 × 4 KiB"},
	{"HMAC-SHA-256, 256 x 64 bytes", "HMAC-SHA-256, 256 × 64 bytes"},
	{"`SumPairs`, 1,024 pairs", "Merkle layer, 1,024 pairs"},
}

// chart draws each library's speed as a multiple of the standard library's.
func chart(results []suite.Result, machine string) []byte {
	const left, top, perUnit, barHeight, width = 215, 62, 95, 14, 860
	var body []byte
	text := func(x, y float64, attributes, s string) {
		body = fmt.Appendf(body, "<text x=\"%.0f\" y=\"%.0f\" %s>%s</text>\n", x, y, attributes, html.EscapeString(s))
	}
	y := float64(top)
	for _, row := range charted {
		i := slices.IndexFunc(results, func(r suite.Result) bool { return r.Name == row[0] })
		if i < 0 {
			continue
		}
		r := results[i]
		bar := func(name, colour string, t suite.Timing) {
			ratio := r.Std.Best / t.Best
			body = fmt.Appendf(body, "<rect x=\"%d\" y=\"%.0f\" width=\"%.0f\" height=\"%d\" fill=\"%s\"/>\n", left, y, ratio*perUnit, barHeight-2, colour)
			text(left+max(ratio, 1)*perUnit+6, y+10, `font-size="11"`, fmt.Sprintf("%.2f× %s, %s", ratio, name, r.Speed(t)))
			y += barHeight
		}
		text(left-10, y+11, `text-anchor="end"`, row[1])
		bar("hashcore", "#0b6bcb", r.Ours)
		for _, p := range peers {
			if t, ok := r.Peers[p.Name]; ok {
				bar(p.Name, "#aab3bd", t)
			}
		}
		y += barHeight
	}
	body = fmt.Appendf(body, "<path d=\"M%d %d V%.0f\" stroke=\"#333\" stroke-dasharray=\"3 3\"/>\n", left+perUnit, top-6, y-8)
	text(12, 22, `font-size="15" font-weight="bold"`, "Speed as a multiple of Go's standard library (dashed line)")
	text(12, 40, `font-size="11"`, machine+"; each library's best slice; times are per message")
	return fmt.Appendf(nil, strings.Join([]string{
		`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" font-family="sans-serif" font-size="12" fill="#222">`,
		`<rect width="100%%" height="100%%" fill="#fff"/>`, "%s</svg>\n"}, "\n"), width, y, body)
}
