package remote

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync/atomic"
	"time"
)

// A request earns time for the bytes that it moves, at slowestRate bytes a
// second. Beyond that it is ended after timeout.
const (
	slowestRate = 64 << 10
	timeout     = 5 * time.Second
)

// patience bounds the delay that a server can cause, however many requests a
// build makes: whatever each takes over its allowance counts toward a total. The
// first row drops a struggling server at once. The second bounds a merely distant
// one to half a minute on all connections, and 3 ms a request.
var patience = [...]struct{ each, total time.Duration }{
	{500 * time.Millisecond, 30 * time.Second},
	{50 * time.Millisecond, Connections * 30 * time.Second},
}

// A busy server is asked again after a pause that doubles. One request waits for
// at most mostPause in all, and a build for five minutes on every connection.
const (
	firstPause = 100 * time.Millisecond
	mostPause  = time.Minute
	mostWaited = Connections * 5 * time.Minute
)

var errTooSlow = errors.New("is too slow")

// meter follows one request's progress.
type meter struct {
	start time.Time
	bytes atomic.Int64
	// expected is the size of the transfer, where that is known beforehand.
	expected int64
	// sent says that the whole request has left, and answered that the answer has begun.
	sent, answered atomic.Bool
}

func (m *meter) Write(data []byte) (int, error) {
	m.bytes.Add(int64(len(data)))
	return len(data), nil
}

// unearned returns the time taken beyond what the transfer accounts for.
func (m *meter) unearned() time.Duration {
	earned := max(m.bytes.Load(), m.expected) / (slowestRate / 1000)
	return time.Since(m.start) - time.Duration(earned)*time.Millisecond
}

// guard ends a request that falls behind, or that stalls after a good start.
//
// Silence before the answer is no stall. A cache in front of other storage moves
// the whole object between the two before it says anything, and has for that the
// time that the object's size earns.
func (m *meter) guard(ctx context.Context, cancel context.CancelCauseFunc) {
	const checks = 10
	ticker := time.NewTicker(timeout / checks)
	defer ticker.Stop()
	for moved, still := int64(0), 0; ; still++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		awaiting := m.sent.Load() && !m.answered.Load()
		// A trickle must not live on the time that a fast start has earned.
		if now := m.bytes.Load(); now-moved >= slowestRate || awaiting {
			moved, still = now, 0
		}
		if still >= 2*checks || m.unearned() >= timeout {
			cancel(errTooSlow)
		}
	}
}

// timed makes one attempt at a request, within the session's patience.
func (s *Session) timed(r request) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	progress := &meter{start: time.Now(), expected: r.expected}
	go progress.guard(ctx, cancel)
	data, err := s.exchange(ctx, r, progress)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	tooSlow := errors.Is(context.Cause(ctx), errTooSlow)
	for i, allowed := range patience {
		s.late[i] += max(0, progress.unearned()-allowed.each)
		tooSlow = tooSlow || s.late[i] > allowed.total
	}
	if tooSlow {
		return nil, errTooSlow
	}
	return data, err
}

// nextPause returns how long a request waits, given how long it has so far. The
// random part keeps connections that were refused together from returning together.
func nextPause(paused, askedFor time.Duration) time.Duration {
	const longest = 5 * time.Second
	backOff := min(paused+firstPause, longest)
	return max(askedFor, backOff/2+rand.N(backOff/2))
}

// pause waits, or reports that the session has waited enough or has ended.
func (s *Session) pause(length time.Duration) bool {
	s.mutex.Lock()
	s.waited += length
	patient := s.waited <= mostWaited
	s.mutex.Unlock()
	if !patient {
		return false
	}
	select {
	case <-time.After(length):
		return true
	case <-s.ctx.Done():
		return false
	}
}
