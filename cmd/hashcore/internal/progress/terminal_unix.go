//go:build unix

package progress

import (
	"io"
	"os"

	"golang.org/x/sys/unix"

	"github.com/hashcore/hashcore"
)

func terminalWidth(w io.Writer) (width int, ok bool) {
	f, ok := w.(*os.File)
	// EGo answers the ioctl for the standard streams even when the host's are pipes.
	if !ok || hashcore.Enclave {
		return 0, false
	}
	size, err := unix.IoctlGetWinsize(int(f.Fd()), unix.TIOCGWINSZ)
	if err != nil {
		return 0, false
	}
	return int(size.Col), true
}
