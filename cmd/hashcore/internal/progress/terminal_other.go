//go:build !unix && !windows

package progress

import "io"

// terminalWidth finds no terminal, since these systems give no way to ask.
func terminalWidth(io.Writer) (width int, ok bool) { return 0, false }
