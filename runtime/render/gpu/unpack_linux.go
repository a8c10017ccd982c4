package gpu

import (
	"os"
	"syscall"
)

// mapAsCode does to a file what loading a library would.
func mapAsCode(file *os.File) error {
	mapping, err := syscall.Mmap(int(file.Fd()), 0, 1, syscall.PROT_READ|syscall.PROT_EXEC, syscall.MAP_PRIVATE)
	if err != nil {
		return err
	}
	return syscall.Munmap(mapping)
}
