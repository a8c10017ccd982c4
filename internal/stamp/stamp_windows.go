package stamp

import (
	"encoding/binary"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// Of describes the file at name, following links.
func Of(name string) Entry {
	entry := Entry{Name: name}
	if err := describe(name, &entry); err != nil {
		entry.Err = &fs.PathError{Op: "stat", Path: name, Err: err}
	}
	return entry
}

// List describes everything in a folder, in no order, without following the
// links in it. It hands the work to split, which may share it between cores.
func List(folder string, split Splitter) ([]Entry, error) {
	listed, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, len(listed))
	split(len(listed), runSize, func(first, end int) {
		for i := first; i < end; i++ {
			one := listed[i]
			// Go reports a junction as irregular.
			if one.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
				entries[i].Type = fs.ModeSymlink
			} else {
				entries[i] = Of(filepath.Join(folder, one.Name()))
			}
			entries[i].Name = one.Name()
		}
	})
	return entries, nil
}

// Open opens a file to read it.
func Open(name string) (File, error) { return os.Open(name) }

// describe opens the file, since a folder's listing has no change time and may
// lag behind a file that is open for writing.
func describe(name string, entry *Entry) error {
	wide, err := windows.UTF16PtrFromString(name)
	if err != nil {
		return err
	}
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(wide, windows.FILE_READ_ATTRIBUTES, shareAll, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var info windows.ByHandleFileInformation
	if err := windows.GetFileInformationByHandle(handle, &info); err != nil {
		return err
	}
	// FILE_BASIC_INFO is four times, of which ChangeTime is the last, and the attributes.
	basic := make([]byte, 40)
	if err := windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, &basic[0], uint32(len(basic))); err != nil {
		return err
	}
	changed := windows.Filetime{LowDateTime: binary.LittleEndian.Uint32(basic[24:]), HighDateTime: binary.LittleEndian.Uint32(basic[28:])}
	if changed == (windows.Filetime{}) {
		changed = info.LastWriteTime // FAT keeps no change time.
	}
	entry.Stamp = Stamp{
		Size:     int64(info.FileSizeHigh)<<32 | int64(info.FileSizeLow),
		Modified: info.LastWriteTime.Nanoseconds(),
		Changed:  changed.Nanoseconds(),
		Inode:    uint64(info.FileIndexHigh)<<32 | uint64(info.FileIndexLow),
	}
	if info.FileAttributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 {
		entry.Type = fs.ModeDir
	}
	return nil
}
