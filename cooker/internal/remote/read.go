package remote

import (
	"net/http"

	"golang.org/x/sync/errgroup"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

// Get returns a record, after it has put each of its objects in the local store.
func (s *Session) Get(key store.Key) (store.Record, bool) {
	found := s.getResult(key)
	if found == nil || !s.eachObject(found, s.download) {
		s.remember(key, nil)
		return store.Record{}, false
	}
	s.remember(key, found)
	return found.Record, true
}

// Has reports whether the server has a record and all of its objects, without
// fetching those. A plain server may have evicted an object and kept its record.
func (s *Session) Has(key store.Key) bool {
	found, asked := s.recall(key)
	if !asked {
		found = s.getResult(key)
		s.remember(key, found)
	}
	return found != nil && s.eachObject(found, s.check)
}

// Had reports what the server last answered for a key, and asks it nothing.
func (s *Session) Had(key store.Key) (found, asked bool) {
	known, asked := s.recall(key)
	return known != nil, asked
}

func (s *Session) remember(key store.Key, found *result) {
	if found != nil {
		found = &result{Record: store.Record{Objects: found.Objects}, digests: found.digests}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.records[key] = found
}

// recall returns a result without its value.
func (s *Session) recall(key store.Key) (found *result, asked bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	found, asked = s.records[key]
	return found, asked
}

// getResult returns nil for a miss.
func (s *Session) getResult(key store.Key) (found *result) {
	message, err := s.send(request{method: http.MethodGet, path: recordPath(key), limit: maxRecordSize})
	if err == nil {
		found, err = decodeResult(key, message)
	}
	s.note(err)
	return found
}

// eachObject reports whether an action succeeds for all of a result's objects.
func (s *Session) eachObject(of *result, action func(asset.Hash, digest) error) bool {
	var group errgroup.Group
	group.SetLimit(Connections)
	for i, object := range of.Objects {
		group.Go(func() error { return action(object, of.digests[i]) })
	}
	err := group.Wait()
	s.note(err)
	return err == nil
}

// check returns errAbsent unless the server has an object.
func (s *Session) check(object asset.Hash, d digest) error {
	if _, known := s.knownPresent(object); known || d.size == 0 {
		return nil
	}
	_, err := s.send(request{method: http.MethodHead, path: d.path()})
	if err == nil {
		s.markPresent(object, d)
	}
	return err
}

func (s *Session) knownPresent(object asset.Hash) (digest, bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	d, known := s.present[object]
	return d, known
}

func (s *Session) markPresent(object asset.Hash, d digest) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.present[object] = d
}

func (s *Session) download(object asset.Hash, d digest) (err error) {
	if _, sound := s.local.Object(object); sound {
		return nil
	}
	if err := s.memory.Acquire(s.ctx, min(d.size, transferMemory)); err != nil {
		return err
	}
	defer s.memory.Release(min(d.size, transferMemory))
	var data []byte
	if d.size > 0 {
		data, err = s.send(request{method: http.MethodGet, path: d.path(), limit: d.size, expected: d.size})
	}
	if err == nil && asset.Sum(data) != object {
		err = errCorrupt
	}
	if err != nil {
		return err
	}
	s.markPresent(object, d)
	if _, err := s.local.PutObject(data); err != nil {
		return errAbsent // Not the server's fault, and the store reports it.
	}
	return nil
}
