package progress

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

func terminalWidth(w io.Writer) (width int, ok bool) {
	f, ok := w.(*os.File)
	var info windows.ConsoleScreenBufferInfo
	if !ok || windows.GetConsoleScreenBufferInfo(windows.Handle(f.Fd()), &info) != nil {
		return 0, false
	}
	return int(info.Size.X), true
}
