//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// copyOwner does nothing, since on these systems a new file takes its rights from its folder.
func copyOwner(*os.File, fs.FileInfo) {}
