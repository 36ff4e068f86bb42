//go:build unix

package safefile

import (
	"io/fs"
	"os"
	"syscall"
)

// copyOwner gives file the group and the owner in info, as far as this user may.
func copyOwner(file *os.File, info fs.FileInfo) {
	const unchanged = -1
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		file.Chown(unchanged, int(stat.Gid))
		file.Chown(int(stat.Uid), unchanged)
	}
}
