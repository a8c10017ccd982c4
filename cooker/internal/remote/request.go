package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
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

var (
	errAbsent  = errors.New("absent")
	errTooSlow = errors.New("is too slow")
	// errPassing wraps a failure that is worth one more try.
	errPassing = errors.New("failed")
)

// request returns a body of at most limit bytes, or errAbsent.
func (s *Session) request(method, path string, body []byte, limit int64) ([]byte, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-s.ctx.Done():
		return nil, s.ctx.Err()
	}
	data, err := s.timed(method, path, body, limit)
	if errors.Is(err, errPassing) {
		return s.timed(method, path, body, limit)
	}
	return data, err
}

// meter follows one request's progress.
type meter struct {
	start time.Time
	bytes atomic.Int64
}

func (m *meter) Write(data []byte) (int, error) {
	m.bytes.Add(int64(len(data)))
	return len(data), nil
}

// unearned returns the time taken beyond what the bytes moved account for.
func (m *meter) unearned() time.Duration {
	return time.Since(m.start) - time.Duration(m.bytes.Load()/(slowestRate/1000))*time.Millisecond
}

func (s *Session) timed(method, path string, body []byte, limit int64) ([]byte, error) {
	ctx, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	progress := &meter{start: time.Now()}
	go progress.guard(ctx, cancel)
	data, err := s.exchange(ctx, method, path, body, limit, progress)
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

// guard ends a request that falls behind, or that stalls after a good start.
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
		// A trickle must not live on the time that a fast start has earned.
		if now := m.bytes.Load(); now-moved >= slowestRate {
			moved, still = now, 0
		}
		if still >= 2*checks || m.unearned() >= timeout {
			cancel(errTooSlow)
		}
	}
}

func (s *Session) exchange(ctx context.Context, method, path string, body []byte, limit int64, progress *meter) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.server.url+"/"+path, nil)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Body, request.ContentLength = io.NopCloser(io.TeeReader(bytes.NewReader(body), progress)), int64(len(body))
	}
	if strings.HasPrefix(path, "ac/") {
		request.Header.Set("Accept", "application/json")
		request.Header.Set("Content-Type", "application/json")
	}
	if s.server.authorization != "" {
		request.Header.Set("Authorization", s.server.authorization)
	}
	response, err := s.server.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%w: %w", errPassing, failure.Err)
	}
	defer func() { _ = response.Body.Close() }()
	if err := checkStatus(method, response.StatusCode); err != nil || method != http.MethodGet {
		// A connection is used again only once its answer has been read.
		_, _ = io.CopyN(io.Discard, response.Body, 4<<10)
		return nil, err
	}
	if response.ContentLength > limit {
		return nil, errCorrupt
	}
	data, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, limit+1), progress))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errPassing, err)
	}
	if int64(len(data)) > limit {
		return nil, errCorrupt
	}
	return data, nil
}

// checkStatus repeats nothing that the server wrote.
func checkStatus(method string, status int) error {
	answer := fmt.Sprintf("answered a %s with %d %s", method, status, http.StatusText(status))
	switch {
	case status >= 200 && status < 300:
		return nil
	case status == http.StatusNotFound && method != http.MethodPut:
		return errAbsent
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%s (check %s, or %s and %s)", answer, TokenVariable, UserVariable, PasswordVariable)
	case status >= 500:
		return fmt.Errorf("%w: it %s", errPassing, answer)
	}
	return errors.New(answer)
}
