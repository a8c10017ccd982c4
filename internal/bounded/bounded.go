// Package bounded refuses a file by its size, before any of it is read.
package bounded

import (
	"fmt"
	"io"
	"os"
)

// TooLarge is the error for a file past a limit of that many bytes, which is a
// whole number of MiB. It reads as the end of a sentence that names the file.
type TooLarge int64

func (limit TooLarge) Error() string {
	if limit%(1<<30) == 0 {
		return fmt.Sprintf("is larger than the limit of %d GiB", limit>>30)
	}
	return fmt.Sprintf("is larger than the limit of %d MiB", limit>>20)
}

// Check returns a TooLarge if size is past limit.
func Check(size, limit int64) error {
	if size > limit {
		return TooLarge(limit)
	}
	return nil
}

// ReadFile is os.ReadFile for a file of at most limit bytes. A TooLarge comes
// wrapped in the file's name.
func ReadFile(name string, limit int64) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if info.Size() <= limit {
		data := make([]byte, info.Size())
		size, _ := io.ReadFull(file, data)
		// A pipe has no size, and a file may grow. An error above comes again here.
		rest, err := io.ReadAll(io.LimitReader(file, limit+1-int64(size)))
		if int64(size+len(rest)) <= limit {
			return append(data[:size], rest...), err
		}
	}
	return nil, fmt.Errorf("%s %w", name, TooLarge(limit))
}
