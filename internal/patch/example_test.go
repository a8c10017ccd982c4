package patch_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/packtest"
	"github.com/galley/galley/internal/patch"
	"github.com/galley/galley/vfs"
)

// releases writes two packs, whose news differs.
func releases() (folder, oldPack, newPack string) {
	folder, err := os.MkdirTemp("", "releases")
	write := func(version string) string {
		name := filepath.Join(folder, version+".pak")
		err = errors.Join(err, os.WriteFile(name, packtest.Pack(pack.Header{}, packtest.Raw("news", "news.txt", "version "+version)), 0o666))
		return name
	}
	oldPack, newPack = write("1.0"), write("1.1")
	if err != nil {
		log.Fatal(err)
	}
	return folder, oldPack, newPack
}

func Example() {
	folder, oldPack, newPack := releases()
	diff, err := patch.Compare(oldPack, newPack)
	if err != nil {
		log.Fatal(err)
	}
	var update bytes.Buffer
	if err := diff.Write(&update, pack.Options{}); err != nil {
		log.Fatal(err)
	}
	diff.Close()

	stack, err := vfs.New(vfs.Mount{Path: oldPack}, vfs.Mount{Data: update.Bytes()})
	if err != nil {
		log.Fatal(err)
	}
	news, err := fs.ReadFile(stack, diff.Changed[0].Path)
	fmt.Println(string(news), errors.Join(err, stack.Close(), os.RemoveAll(folder)))
	// Output: version 1.1 <nil>
}
