package bounded_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/galley/galley/internal/bounded"
)

func TestReadsUpToTheLimitAndNoMore(t *testing.T) {
	const limit = 1 << 20
	name := filepath.Join(t.TempDir(), "a")
	if err := os.WriteFile(name, make([]byte, limit), 0o666); err != nil {
		t.Fatal(err)
	}
	if data, err := bounded.ReadFile(name, limit); len(data) != limit || err != nil {
		t.Error(len(data), err)
	}
	if err := os.Truncate(name, limit+1); err != nil {
		t.Fatal(err)
	}
	if _, err := bounded.ReadFile(name, limit); !errors.Is(err, bounded.TooLarge(limit)) || err.Error() != name+" is larger than the limit of 1 MiB" {
		t.Error(err)
	}
}
