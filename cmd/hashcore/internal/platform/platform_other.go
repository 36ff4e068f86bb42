//go:build !windows && (!unix || aix)

package platform

import (
	"io/fs"
	"os"
)

const FolderFlags, AppendFlags = os.O_RDONLY, os.O_RDWR | os.O_APPEND

func TryLock(*os.File) bool                 { return true }
func FileNumber(string, fs.FileInfo) uint64 { return 0 }
