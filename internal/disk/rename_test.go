package disk_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/scratch"
)

// Only Windows could fail this: it does not replace a file that is open.
func TestAFileIsReplacedThoughItIsBeingRead(t *testing.T) {
	name := filepath.Join(scratch.Dir(t), "root")
	if err := os.WriteFile(name, []byte("old"), 0o666); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = os.Remove(name) }()
	reader, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	time.AfterFunc(200*time.Millisecond, func() { _ = reader.Close() })
	err = disk.Disk{}.WriteFile(name, disk.Durable, []byte("new"))
	if got, _ := os.ReadFile(name); string(got) != "new" || err != nil {
		t.Errorf("the file holds %q: %v", got, err)
	}
}
