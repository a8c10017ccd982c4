package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"time"
)

var (
	errAbsent = errors.New("absent")
	// errPassing wraps a failure that is worth one more try.
	errPassing = errors.New("failed")
	// errRefused wraps the refusal of one upload, which says nothing of the next.
	errRefused  = errors.New("refused an upload")
	errNoFolder = errors.New("has no such folder")
)

// busyError is a server's wish to be asked again later.
type busyError struct {
	answer string
	after  time.Duration
}

func (e busyError) Error() string { return "stayed busy: it " + e.answer }

// request is one thing to ask of the server.
type request struct {
	method, path string
	body         []byte
	// limit is the largest answer, and expected the size of the object that is
	// sent or fetched, if any.
	limit, expected int64
}

// send returns the answer's body, or errAbsent.
func (s *Session) send(r request) ([]byte, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-s.ctx.Done():
		return nil, s.ctx.Err()
	}
	var paused time.Duration
	for failed := false; ; {
		data, err := s.timed(r)
		if errors.Is(err, errPassing) && !failed {
			failed = true
			continue
		}
		busy, isBusy := errors.AsType[busyError](err)
		if !isBusy {
			return data, err
		}
		length := nextPause(paused, busy.after)
		paused += length
		if paused > mostPause || !s.pause(length) {
			return nil, err
		}
	}
}

// askFirst is the size from which an upload waits for the server's consent. A
// server that refuses one midway closes the connection, and its answer is lost.
const askFirst = 256 << 10

func (s *Session) newRequest(ctx context.Context, r request, progress *meter) (*http.Request, error) {
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		WroteRequest: func(httptrace.WroteRequestInfo) { progress.sent.Store(true) },
	})
	made, err := http.NewRequestWithContext(ctx, r.method, s.server.url+"/"+r.path, nil)
	if err != nil {
		return nil, err
	}
	if r.body != nil {
		made.Body = io.NopCloser(io.TeeReader(bytes.NewReader(r.body), progress))
		made.ContentLength = int64(len(r.body))
		made.Header.Set("Content-Type", "application/octet-stream")
	}
	if len(r.body) >= askFirst {
		made.Header.Set("Expect", "100-continue")
	}
	if s.server.authorization != "" {
		made.Header.Set("Authorization", s.server.authorization)
	}
	return made, nil
}

func (s *Session) exchange(ctx context.Context, r request, progress *meter) ([]byte, error) {
	made, err := s.newRequest(ctx, r, progress)
	if err != nil {
		return nil, err
	}
	response, err := s.server.client.Do(made)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("%w: %w", errPassing, failure.Err)
	}
	progress.answered.Store(true)
	defer func() { _ = response.Body.Close() }()
	if err := checkStatus(r, response); err != nil || r.method != http.MethodGet {
		// A connection is used again only once its answer has been read.
		_, _ = io.CopyN(io.Discard, response.Body, 4<<10)
		return nil, err
	}
	if response.ContentLength > r.limit {
		return nil, errCorrupt
	}
	data, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, r.limit+1), progress))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errPassing, err)
	}
	if int64(len(data)) > r.limit {
		return nil, errCorrupt
	}
	return data, nil
}

// checkStatus repeats nothing that the server wrote.
func checkStatus(r request, response *http.Response) error {
	status, uploading := response.StatusCode, r.method == http.MethodPut
	answer := fmt.Sprintf("answered a %s with %d %s", r.method, status, http.StatusText(status))
	after, hasAfter := retryAfter(response.Header)
	switch {
	case status >= 200 && status < 300:
		return nil
	case status == http.StatusNotFound && !uploading:
		return errAbsent
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return fmt.Errorf("%s (check %s and %s, or %s)", answer, UserVariable, PasswordVariable, TokenVariable)
	case status == http.StatusTooManyRequests, status == http.StatusServiceUnavailable && hasAfter:
		return busyError{answer, after}
	case uploading && (status == http.StatusConflict || status == http.StatusNotFound):
		return fmt.Errorf("%w: it %s", errNoFolder, answer)
	// bazel-remote answers an object over its largest size with 400, and one over its whole size with 507.
	case uploading && (status == http.StatusRequestEntityTooLarge || status == http.StatusBadRequest || status == http.StatusInsufficientStorage):
		return fmt.Errorf("%w of %d bytes: it %s", errRefused, len(r.body), answer)
	case status >= 500:
		return fmt.Errorf("%w: it %s", errPassing, answer)
	}
	return errors.New(answer)
}

// retryAfter reads the header of that name, which is a count of seconds or a date.
func retryAfter(header http.Header) (time.Duration, bool) {
	text := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(text, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	date, err := http.ParseTime(text)
	return min(time.Until(date), 2*mostPause), err == nil
}
