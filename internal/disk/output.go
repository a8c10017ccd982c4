package disk

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// Output writes a file that a user named, whole or not at all, and makes its
// folder. A link is followed, and a device or a pipe is written to.
func (d Disk) Output(name string, write func(io.Writer) error) error {
	info, err := os.Stat(name)
	switch {
	case name == "":
		return errors.New("the name of the file to write is empty")
	case os.IsPathSeparator(name[len(name)-1]) || err == nil && info.IsDir():
		return fmt.Errorf("%s is a folder; name a file in it", name)
	case err == nil && !info.Mode().IsRegular():
		file, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		err = write(file)
		return cmp.Or(err, file.Close())
	case err == nil:
		name, err = filepath.EvalSymlinks(name)
	default:
		err = d.MkdirAll(filepath.Dir(name))
	}
	if err != nil {
		return err
	}
	d.Sweep(filepath.Dir(name))
	return d.Replace(name, Durable, write)
}

// Bytes is the write function for bytes in hand.
func Bytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}
