package publish

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/galley/galley/formats/pack"
	"github.com/galley/galley/internal/disk"
	"github.com/galley/galley/internal/stamp"
	"github.com/galley/galley/internal/statefile"
	"github.com/galley/galley/internal/wire"
)

// knownFiles remembers the stamp of each file that was written or checked, by a
// key that stands for its bytes, so that it need not be read at every build.
type knownFiles struct {
	dir, stateName string
	state          *statefile.File

	mutex sync.Mutex
	// needed has the name under each key that this build asked for.
	needed map[string]string
	added  map[string]stamp.Stamp
}

func loadKnown(b *Build) *knownFiles {
	state := statefile.Load(b.StateFile, b.Tool.String())
	return &knownFiles{dir: b.Dir, stateName: b.StateFile, state: state, needed: map[string]string{}, added: map[string]stamp.Stamp{}}
}

// sound returns the name of the file for a key if it is unchanged, or "".
func (k *knownFiles) sound(key string) string {
	r := wire.NewReader(k.state.Get(key))
	name, recorded := r.String(), stamp.Read(r)
	if !r.OK() || stamp.Of(filepath.Join(k.dir, name)).Stamp != recorded {
		return ""
	}
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.needed[key] = name
	return name
}

// add notes a file that has just been written or checked.
func (k *knownFiles) add(key, name string) {
	now := stamp.Of(filepath.Join(k.dir, name)).Stamp
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.needed[key], k.added[key] = name, now
}

// sweep deletes what the new root does not need, and saves the stamps.
func (k *knownFiles) sweep(d disk.Disk) error {
	needed := map[string]bool{}
	for _, name := range k.needed {
		needed[name] = true
	}
	present, _ := os.ReadDir(k.dir)
	for _, file := range present {
		d.SweepFile(k.dir, file.Name())
		if name := file.Name(); !needed[name] && pack.IsBuildFile(name) {
			// Windows refuses while a game has it mapped. A later build tries again.
			_ = d.Remove(filepath.Join(k.dir, name))
		}
	}
	if len(k.added) > 0 {
		now, err := stamp.Now(filepath.Dir(k.stateName), d)
		if err != nil {
			return err
		}
		for key, added := range k.added {
			var w wire.Writer
			// The root is read at every build. Its stamp says only that it was synced.
			if added.Settled(now) || key == pack.RootName {
				w.String(k.needed[key])
				added.Write(&w)
			}
			k.state.Set(key, w)
		}
	}
	k.state.Retain(func(key string) bool { return k.needed[key] != "" })
	return k.state.Save(d)
}
