package disk

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriting sends a range of a file to the disk, and does not wait for it.
func startWriting(file *os.File, offset, size int64) {
	_ = unix.SyncFileRange(int(file.Fd()), offset, size, unix.SYNC_FILE_RANGE_WRITE) // The sync that follows reports any failure.
}
