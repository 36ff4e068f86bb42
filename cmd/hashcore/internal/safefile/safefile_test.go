package safefile

import (
	"os"
	"testing"
)

func TestAnotherWritersChangeIsKept(t *testing.T) {
	dir := t.TempDir()
	path := dir + "/file"
	for _, theirs := range []string{"created", "and then changed"} {
		snapshot, err := Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(theirs), 0o666); err != nil {
			t.Fatal(err)
		}
		err = snapshot.Replace([]byte("ours"))
		content, _ := os.ReadFile(path)
		if entries, _ := os.ReadDir(dir); err != errChanged || string(content) != theirs || len(entries) != 1 {
			t.Errorf("error %v, content %q, folder %v", err, content, entries)
		}
	}
}
