// Package remote is a client for a shared cache that speaks Bazel's HTTP cache
// protocol, such as bazel-remote.
//
// A record is an ActionResult under /ac/, in JSON, and its objects are that
// result's output files under /cas/. Nothing that a server does fails a build:
// whatever is not verified is a miss, and a server that wastes time is dropped.
package remote

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
)

// Connections is how many requests run at once.
const Connections = 16

const (
	maxRecordSize = 64 << 20
	maxObjectSize = 4 << 30
	// transferMemory bounds the bytes of objects that are on their way.
	transferMemory = 256 << 20
	// mostCorrupt is how many bad entries a server may give before it is dropped.
	mostCorrupt = 8
	// Asking whether the server has an object costs as much as sending a small one.
	worthAsking = 64 << 10
)

// Objects is the local side of a transfer.
type Objects interface {
	Object(asset.Hash) ([]byte, bool)
	PutObject([]byte) (asset.Hash, error)
}

// Session is one build's use of a server. It is safe for concurrent use.
type Session struct {
	server Server
	ctx    context.Context
	drop   context.CancelFunc
	local  Objects
	slots  chan struct{}
	memory *semaphore.Weighted

	mutex   sync.Mutex
	trouble error
	dropped bool
	corrupt int
	// late adds up by how much requests overran each row of patience.
	late [len(patience)]time.Duration
}

// Start begins a session that moves objects to and from local. Close it.
func (s Server) Start(ctx context.Context, local Objects) *Session {
	session := &Session{server: s, local: local, slots: make(chan struct{}, Connections), memory: semaphore.NewWeighted(transferMemory)}
	session.ctx, session.drop = context.WithCancel(ctx)
	return session
}

// Close ends the session, and returns the one thing to warn of, if anything went wrong.
func (s *Session) Close() error {
	s.drop()
	s.server.client.CloseIdleConnections()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.trouble == nil {
		return nil
	}
	result := "what it could not give was cooked here"
	if s.dropped {
		result = "the build went on without it"
	}
	return fmt.Errorf("the shared cache at %s %s; %s", s.server.url, s.server.redact(s.trouble.Error()), result)
}

var errCorrupt = errors.New("holds damaged entries")

// note records a failure, and drops the server unless it is one bad entry of few.
func (s *Session) note(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err == nil || errors.Is(err, errAbsent) || s.ctx.Err() != nil {
		return
	}
	s.trouble = err
	s.corrupt++
	if !errors.Is(err, errCorrupt) || s.corrupt > mostCorrupt {
		s.dropped = true
		s.drop()
	}
}

// actionResult is the part of the Remote Execution API's message that is used.
type actionResult struct {
	// OutputFiles are the objects, each with its BLAKE3 hash as its path.
	OutputFiles []outputFile `json:"outputFiles,omitempty"`
	// StdoutRaw is a checksum and then the record's value.
	StdoutRaw []byte `json:"stdoutRaw"`
}

type outputFile struct {
	Path   asset.Hash `json:"path"`
	Digest struct {
		Hash string `json:"hash"`
		Size int64  `json:"sizeBytes,string"`
	} `json:"digest"`
}

// checksum ties a value to its key and its objects.
func checksum(key store.Key, record store.Record) []byte {
	covered := slices.Concat(key[:], record.Value)
	for _, object := range record.Objects {
		covered = append(covered, object[:]...)
	}
	sum := asset.Sum(covered)
	return sum[:]
}

func recordPath(key store.Key) string { return "ac/" + hex.EncodeToString(key[:]) }

// Get returns a record, after it has put each of its objects in the local store.
func (s *Session) Get(key store.Key) (store.Record, bool) {
	record, files, err := s.getRecord(key)
	if err == nil {
		var group errgroup.Group
		group.SetLimit(Connections)
		for _, file := range files {
			group.Go(func() error { return s.download(file) })
		}
		err = group.Wait()
	}
	s.note(err)
	if err != nil {
		return store.Record{}, false
	}
	return record, true
}

// Has reports whether the server has a record, without fetching its objects.
func (s *Session) Has(key store.Key) bool {
	_, _, err := s.getRecord(key)
	s.note(err)
	return err == nil
}

func (s *Session) getRecord(key store.Key) (record store.Record, files []outputFile, err error) {
	body, err := s.request(http.MethodGet, recordPath(key), nil, maxRecordSize)
	if err != nil {
		return record, nil, err
	}
	var result actionResult
	sumSize := len(asset.Hash{})
	if json.Unmarshal(body, &result) != nil || len(result.StdoutRaw) < sumSize {
		return record, nil, errCorrupt
	}
	record.Value = result.StdoutRaw[sumSize:]
	for _, file := range result.OutputFiles {
		record.Objects = append(record.Objects, file.Path)
	}
	if !slices.Equal(checksum(key, record), result.StdoutRaw[:sumSize]) {
		return record, nil, errCorrupt
	}
	return record, result.OutputFiles, nil
}

func (s *Session) download(file outputFile) (err error) {
	if _, sound := s.local.Object(file.Path); sound {
		return nil
	}
	size := file.Digest.Size
	if digest, err := hex.DecodeString(file.Digest.Hash); err != nil || len(digest) != sha256.Size || size < 0 || size > maxObjectSize {
		return errCorrupt
	}
	if err := s.memory.Acquire(s.ctx, min(size, transferMemory)); err != nil {
		return err
	}
	defer s.memory.Release(min(size, transferMemory))
	var data []byte
	if size > 0 {
		data, err = s.request(http.MethodGet, "cas/"+file.Digest.Hash, nil, size)
	}
	if err == nil && asset.Sum(data) != file.Path {
		err = errCorrupt
	}
	if err != nil {
		return err
	}
	if _, err := s.local.PutObject(data); err != nil {
		return errAbsent // Not the server's fault, and the store reports it.
	}
	return nil
}

// Put uploads a record after its objects, which it takes from the local store.
// Its failures come back from Close.
func (s *Session) Put(key store.Key, record store.Record) error {
	result := actionResult{OutputFiles: make([]outputFile, len(record.Objects)), StdoutRaw: append(checksum(key, record), record.Value...)}
	var err error
	for i := 0; i < len(record.Objects) && err == nil; i++ {
		result.OutputFiles[i], err = s.upload(record.Objects[i])
	}
	body, encodeErr := json.Marshal(result)
	if err = cmp.Or(err, encodeErr); err == nil {
		_, err = s.request(http.MethodPut, recordPath(key), body, 0)
	}
	s.note(err)
	return nil
}

func (s *Session) upload(object asset.Hash) (file outputFile, err error) {
	if err := s.ctx.Err(); err != nil {
		return file, err
	}
	data, found := s.local.Object(object)
	if !found {
		return file, errAbsent
	}
	digest := sha256.Sum256(data)
	file.Path, file.Digest.Hash, file.Digest.Size = object, hex.EncodeToString(digest[:]), int64(len(data))
	if len(data) == 0 {
		return file, nil
	}
	if len(data) >= worthAsking && !s.sawDamage() {
		if _, err := s.request(http.MethodHead, "cas/"+file.Digest.Hash, nil, 0); !errors.Is(err, errAbsent) {
			return file, err
		}
	}
	_, err = s.request(http.MethodPut, "cas/"+file.Digest.Hash, data, 0)
	return file, err
}

// sawDamage reports whether the server's copy of an object may need replacing.
func (s *Session) sawDamage() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.corrupt > 0
}
