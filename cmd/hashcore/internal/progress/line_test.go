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
		l := start(&screen, 10, func() string {
			text := texts[0]
			texts = texts[1:]
			return text
		})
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
		expect(delay-1, "")
		expect(1, "\rfar too l\r")
		expect(interval, "\rshort    \r")
		l.Hide(func() { io.WriteString(&screen, "message\n") })
		expect(0, "\r     \rmessage\n")
		expect(interval, "\ragain\r")
		l.Stop()
		expect(time.Hour, "\r     \r")
	})
}

func TestNoTerminal(t *testing.T) {
	l, printed := Start(io.Discard, nil), false
	l.Hide(func() { printed = true })
	l.Stop()
	if l != nil || !printed {
		t.Errorf("line %v, printed %v", l, printed)
	}
}
