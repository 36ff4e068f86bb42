// Package progress shows a line of text again and again while long work runs.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

const (
	firstDelay     = 500 * time.Millisecond // Quick work shows nothing.
	redrawInterval = 200 * time.Millisecond
	logInterval    = time.Second
)

// A Display shows progress until it is stopped. A nil Display shows nothing, and its methods work.
type Display struct {
	w     io.Writer
	text  func() string
	isLog bool // each text gets a line of its own
	width int  // of the terminal, unless isLog is set

	mu    sync.Mutex
	timer *time.Timer // nil once stopped
	shown int         // the columns that the line takes up now
}

// StartLine keeps redrawing one line on the terminal w with the result of text, which must be
// ASCII. It calls text from other goroutines. If w is not a terminal, StartLine returns nil.
func StartLine(w io.Writer, text func() string) *Display {
	if !IsTerminal(w) {
		return nil
	}
	width, _, _ := term.GetSize(int(w.(*os.File).Fd()))
	if width <= 0 { // It is a serial line, or a pseudo-terminal that nobody gave a size.
		width = 80
	}
	return start(&Display{w: w, text: text, width: width})
}

// StartLog writes the result of text to w as a plain line, once a second.
// It calls text from other goroutines.
func StartLog(w io.Writer, text func() string) *Display {
	return start(&Display{w: w, text: text, isLog: true})
}

// IsTerminal reports whether w writes to a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func start(d *Display) *Display {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.timer = time.AfterFunc(firstDelay, d.tick)
	return d
}

func (d *Display) tick() {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case d.timer == nil:
	case d.isLog:
		fmt.Fprintln(d.w, d.text())
		d.timer.Reset(logInterval)
	default:
		d.draw(d.text())
		d.timer.Reset(redrawInterval)
	}
}

// draw replaces the line on the terminal with text. It uses no escape sequence, so it works on any
// terminal. It stays out of the last column, since a line that wraps cannot be overwritten.
func (d *Display) draw(text string) {
	text = text[:min(len(text), d.width-1)]
	if text != "" || d.shown > 0 {
		fmt.Fprintf(d.w, "\r%-*s\r", d.shown, text)
	}
	d.shown = len(text)
}

// Hide calls print, and keeps the progress out of its way meanwhile.
func (d *Display) Hide(print func()) {
	if d != nil {
		d.mu.Lock()
		defer d.mu.Unlock()
		if !d.isLog {
			d.draw("")
		}
	}
	print()
}

// Stop ends the display and erases its line from a terminal. Call it once.
func (d *Display) Stop() {
	if d != nil {
		d.Hide(func() {
			d.timer.Stop()
			d.timer = nil
		})
	}
}
