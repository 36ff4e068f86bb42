package platform

import (
	"io/fs"
	"os"

	"golang.org/x/sys/windows"
)

const FolderFlags, AppendFlags = os.O_RDONLY, os.O_RDWR // With O_APPEND, the file could not be truncated.

// TryLock locks a byte far beyond the end of file, since Windows would not let others read a locked byte.
func TryLock(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30}) != windows.ERROR_LOCK_VIOLATION
}

// FileNumber has to open the file, because Go does not export the number. It asks for no access to the content.
func FileNumber(path string, _ fs.FileInfo) uint64 {
	var info windows.ByHandleFileInformation // Any failure leaves the number 0.
	name, _ := windows.UTF16PtrFromString(path)
	if file, err := windows.CreateFile(name, 0, 0, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0); err == nil {
		windows.GetFileInformationByHandle(file, &info)
		windows.CloseHandle(file)
	}
	return uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow)
}
