package caches

import (
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/internal/remote"
	"github.com/galley/galley/cooker/internal/store"
)

// Notes are small records with no objects, which say what a file holds to a build
// that does not have it. Its methods may be called from many goroutines.
type Notes struct {
	caches *Caches
	share  bool

	mutex sync.Mutex
	// onServer has what the server held when it was last asked, or "" for nothing.
	onServer map[store.Key]string
}

// Notes reads both caches, and writes the shared one only if share is set.
func (c *Caches) Notes(share bool) *Notes {
	return &Notes{caches: c, share: share, onServer: map[store.Key]string{}}
}

// Each calls visit with 0 to count-1, as many at once as the server takes requests.
func (n *Notes) Each(count int, visit func(i int)) {
	var requests errgroup.Group
	requests.SetLimit(remote.Connections)
	for i := range count {
		requests.Go(func() error {
			visit(i)
			return nil
		})
	}
	_ = requests.Wait()
}

// Get returns a note that never changes, or "".
func (n *Notes) Get(key store.Key) string {
	if note := n.GetLocal(key); note != "" {
		return note
	}
	return n.download(key)
}

// Latest is Get for a note that another machine may have replaced.
func (n *Notes) Latest(key store.Key) string {
	if note := n.download(key); note != "" {
		return note
	}
	return n.GetLocal(key)
}

// GetLocal is Get from the local cache alone.
func (n *Notes) GetLocal(key store.Key) string {
	local, err := n.caches.Local()
	if err != nil {
		return ""
	}
	record, _ := local.Get(key)
	return string(record.Value)
}

// PutLocal keeps a note in the local cache alone, and reports whether it was news there.
func (n *Notes) PutLocal(key store.Key, note string) (news bool) {
	local, err := n.caches.Local()
	if err != nil || n.GetLocal(key) == note {
		return false
	}
	_ = local.Put(key, store.Record{Value: []byte(note)}) // The store reports its own failure.
	return true
}

// Put keeps a note, and reports whether it was news where other builds look for it.
func (n *Notes) Put(key store.Key, note string) (news bool) {
	news = n.PutLocal(key, note)
	if !n.share || n.caches.Shared() == nil {
		return news
	}
	held, asked := n.held(key)
	if !asked {
		held = n.ask(key)
	}
	if held == note {
		return false
	}
	_ = n.caches.Shared().Put(key, store.Record{Value: []byte(note)}) // The session reports its own failure.
	n.setHeld(key, note)
	return true
}

func (n *Notes) download(key store.Key) string {
	if n.caches.Shared() == nil {
		return ""
	}
	note := n.ask(key)
	if note != "" {
		n.PutLocal(key, note)
	}
	return note
}

func (n *Notes) ask(key store.Key) string {
	record, _ := n.caches.Shared().Get(key)
	n.setHeld(key, string(record.Value))
	return string(record.Value)
}

func (n *Notes) held(key store.Key) (note string, asked bool) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	note, asked = n.onServer[key]
	return note, asked
}

func (n *Notes) setHeld(key store.Key, note string) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.onServer[key] = note
}
