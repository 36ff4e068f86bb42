package progress

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		texts := []string{"far too long", "short", "again"}
		l := start(&Display{w: &screen, width: 10, text: func() string {
			text := texts[0]
			texts = texts[1:]
			return text
		}})
		expect := func(after time.Duration, want string) {
			t.Helper()
			time.Sleep(after)
			synctest.Wait()
			l.mu.Lock()
			defer l.mu.Unlock()
			if screen.String() != want {
				t.Errorf("got %q, want %q", &screen, want)
			}
			screen.Reset()
		}
		expect(firstDelay-1, "")
		expect(1, "\rfar too l\r")
		expect(redrawInterval, "\rshort    \r")
		l.Hide(func() { io.WriteString(&screen, "message\n") })
		expect(0, "\r     \rmessage\n")
		expect(redrawInterval, "\ragain\r")
		l.Stop()
		expect(time.Hour, "\r     \r")
	})
}

func TestLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		d := StartLog(&log, func() string { return "text" })
		time.Sleep(firstDelay + logInterval + 1)
		d.Hide(func() { io.WriteString(&log, "message\n") })
		d.Stop()
		time.Sleep(time.Hour)
		if want := "text\ntext\nmessage\n"; log.String() != want {
			t.Errorf("got %q, want %q", &log, want)
		}
	})
}

func TestNoTerminal(t *testing.T) {
	l, printed := StartLine(io.Discard, nil), false
	l.Hide(func() { printed = true })
	l.Stop()
	if l != nil || !printed {
		t.Errorf("line %v, printed %v", l, printed)
	}
}
