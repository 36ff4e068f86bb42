package main

import (
	"strings"
	"testing"
	"testing/iotest"
)

// The first line of each list waits for the end of the list, because its name has to be read another way.
func TestLinesBehindOneThatWaits(t *testing.T) {
	needAnyFileName(t)
	inFolder(t, map[string]string{"d/a": "1", "b": "2", "new/c": "3"})
	waits, gone := line(`d\a`, "1"), line("gone", "")+line("lost", "")
	for name, c := range map[string]listCase{
		"skipped":   {waits + gone + line("b", "2") + gone, "", 0, "d/a: OK\nb: OK\n", ""},
		"changed":   {waits + gone + line("b", "1") + gone, "", 1, "d/a: OK\nb: FAILED\n", "did NOT match"},
		"signed":    {clearsign(waits + gone), "", 0, "d/a: OK\n", "signature was not checked"},
		"unsigned":  {clearsign(waits+gone) + gone, "", 1, "d/a: OK\n", "outside the signed text"},
		"not UTF-8": {waits + gone + line("\xf6", ""), "", 0, "d/a: OK\n", "save it as UTF-8"},
		"moved":     {waits + gone + line("c", "3"), "--audit new", 1, "d/a: OK\nc: MOVED to new/c\n", "has moved"},
	} {
		t.Run(name, func(t *testing.T) {
			var stdout, stderr strings.Builder
			stdin := iotest.OneByteReader(strings.NewReader(c.list))
			status := run(&console{stdin: stdin, stdout: &stdout, stderr: &stderr}, strings.Fields("sum -c --ignore-missing "+c.flags))
			result{stdout.String(), stderr.String(), status}.expectMessage(t, c.status, c.stdout, c.message)
		})
	}
}
