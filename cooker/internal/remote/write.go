package remote

import (
	"crypto/sha256"
	"errors"
	"net/http"
	"path"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

// Asking whether the server has an object costs as much as sending a small one.
const worthAsking = 64 << 10

// Put uploads a record after its objects, which it takes from the local store.
// Close gives the cause of a failure in a form that is fit to show.
func (s *Session) Put(key store.Key, record store.Record) (err error) {
	defer func() { s.note(err) }()
	uploaded := &result{Record: record, digests: make([]digest, len(record.Objects))}
	for i, object := range record.Objects {
		uploaded.digests[i], err = s.upload(object)
		if err != nil {
			return err
		}
	}
	return s.put(recordPath(key), uploaded.encode(key))
}

func (s *Session) upload(object asset.Hash) (digest, error) {
	mayTrust := !s.sawDamage()
	if d, known := s.knownPresent(object); known && mayTrust {
		return d, nil
	}
	if err := s.ctx.Err(); err != nil {
		return digest{}, err
	}
	data, found := s.local.Object(object)
	if !found {
		return digest{}, errAbsent
	}
	d := digest{hash: sha256.Sum256(data), size: int64(len(data))}
	if d.size == 0 || d.size >= worthAsking && mayTrust {
		if err := s.check(object, d); !errors.Is(err, errAbsent) {
			return d, err
		}
	}
	err := s.put(d.path(), data)
	if err == nil {
		s.markPresent(object, d)
	}
	return d, err
}

// put makes the file's folder if a WebDAV server says that it lacks it.
func (s *Session) put(name string, data []byte) error {
	upload := request{method: http.MethodPut, path: name, body: data, expected: int64(len(data))}
	_, err := s.send(upload)
	if errors.Is(err, errNoFolder) {
		// Another request may have made it first, so only the upload's answer counts.
		_, _ = s.send(request{method: "MKCOL", path: path.Dir(name) + "/"})
		_, err = s.send(upload)
	}
	return err
}

// sawDamage reports whether the server's copy of an object may need replacing.
func (s *Session) sawDamage() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.corrupt > 0
}
