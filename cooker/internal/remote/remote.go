// Package remote is a client for a shared cache that speaks Bazel's HTTP cache
// protocol, such as bazel-remote.
//
// A record is an ActionResult under /ac/, and its objects are that
// result's output files under /cas/. Nothing that a server does fails a build:
// whatever is not verified is a miss, and a server that wastes time is dropped.
package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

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
	// waited adds up the pauses that the server has asked for.
	waited time.Duration
	// records has the server's last answer for each key, which is nil for a miss.
	records map[store.Key]*result
	// present has the objects that the server is known to hold.
	present map[asset.Hash]digest
}

// Start begins a session that moves objects to and from local. Close it.
func (s Server) Start(ctx context.Context, local Objects) *Session {
	session := &Session{
		server:  s,
		local:   local,
		slots:   make(chan struct{}, Connections),
		memory:  semaphore.NewWeighted(transferMemory),
		records: map[store.Key]*result{},
		present: map[asset.Hash]digest{},
	}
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
	outcome := "what it could not give was cooked here"
	switch {
	case s.dropped:
		outcome = "the build went on without it"
	case errors.Is(s.trouble, errRefused):
		outcome = "jobs that read it will cook what it refused"
	}
	return fmt.Errorf("the shared cache at %s %s; %s", s.server.url, s.server.redact(s.trouble.Error()), outcome)
}

// Dropped reports whether the build has given up on the server.
func (s *Session) Dropped() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.dropped
}

var errCorrupt = errors.New("holds damaged entries")

// note records a failure, and drops the server unless only one entry is at fault.
func (s *Session) note(err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err == nil || errors.Is(err, errAbsent) || s.ctx.Err() != nil {
		return
	}
	s.trouble = err
	switch {
	case errors.Is(err, errRefused):
	case errors.Is(err, errCorrupt) && s.corrupt < mostCorrupt:
		s.corrupt++
	default:
		s.dropped = true
		s.drop()
	}
}
