package scan

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/internal/scratch"
)

func TestStreamedHashesEqualThoseOfTheWholeFile(t *testing.T) {
	random, name := rand.New(rand.NewPCG(1, 1)), filepath.Join(scratch.Dir(t), "file")
	for _, size := range []int{0, 1, chunkSize, chunkSize + 1, 2*chunkSize - 1, 4*chunkSize - 1, 4 * chunkSize, 4*chunkSize + 7} {
		for _, alphabet := range []string{"a\n", "\r", "\r\n", "\r\n", "\r\r\na", "\r\n\x00"} {
			// What can go wrong lies at the start, the end, and the edges of chunks.
			data := bytes.Repeat([]byte{'a'}, size)
			for i := range data {
				if (i+16)%chunkSize < 32 {
					data[i] = alphabet[random.IntN(len(alphabet))]
				}
			}
			if err := os.WriteFile(name, data, 0o666); err != nil {
				t.Fatal(err)
			}
			// The file may also have grown or shrunk since it was listed.
			for _, file := range []File{{Size: int64(size)}, {Size: int64(size / 2)}, {Size: int64(size + 1)}} {
				var room atomic.Int64
				room.Store(int64(random.IntN(2)) * heldBytes)
				if err := file.hash(t.Context(), name, &room, &Options{Pool: work.NewPool(2)}); err != nil || file.Size != int64(size) || file.Hash != asset.Sum(data) || file.TextHash != asset.Sum(WithLF(data)) {
					t.Errorf("%d bytes of %q: wrong hashes, or %v", size, alphabet, err)
				}
				file.DiskName = filepath.Base(name)
				if got, err := (&Folder{Dir: filepath.Dir(name)}).Read(&file, work.NewPool(3)); err != nil || !bytes.Equal(got, data) {
					t.Errorf("%d bytes of %q: read others, or %v", size, alphabet, err)
				}
			}
		}
	}
}
