package remote

import (
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/galley/galley/cooker/internal/store"
)

// slowServer answers each request after a delay, and then sends a burst of bytes
// and one more at each interval, without end.
type slowServer struct {
	delay, interval time.Duration
	status, burst   int
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-time.After(duration):
	case <-ctx.Done():
	}
	return ctx.Err()
}

func (s slowServer) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := sleep(request.Context(), s.delay); err != nil {
		return nil, err
	}
	body := io.MultiReader(strings.NewReader(strings.Repeat(" ", s.burst)), trickle{request, s.interval})
	return &http.Response{StatusCode: s.status, Body: io.NopCloser(body)}, nil
}

type trickle struct {
	request  *http.Request
	interval time.Duration
}

func (t trickle) Read([]byte) (int, error) { return 1, sleep(t.request.Context(), t.interval) }

func TestASlowServerCostsABoundedDelay(t *testing.T) {
	for name, c := range map[string]struct {
		slowServer
		most time.Duration
	}{
		"silent":             {slowServer{delay: time.Hour}, 6 * time.Second},
		"trickling":          {slowServer{status: http.StatusOK, interval: time.Second}, 6 * time.Second},
		"trickling a miss":   {slowServer{status: http.StatusNotFound, interval: time.Second}, 6 * time.Second},
		"stalling midway":    {slowServer{status: http.StatusOK, burst: 4 << 20, interval: time.Hour}, 11 * time.Second},
		"trickling midway":   {slowServer{status: http.StatusOK, burst: 4 << 20, interval: time.Second}, 11 * time.Second},
		"late at every miss": {slowServer{status: http.StatusNotFound, delay: 2 * time.Second, burst: 4 << 10}, 45 * time.Second},
		// These requests are made in turn, so one connection has the time of all.
		"always a little late": {slowServer{status: http.StatusNotFound, delay: 490 * time.Millisecond, burst: 4 << 10}, 10 * time.Minute},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				session := Server{url: "http://127.0.0.1", client: &http.Client{Transport: c.slowServer}}.Start(t.Context(), nil)
				start := time.Now()
				for range 2000 {
					if _, found := session.Get(store.Key{}); found {
						t.Error("a record was found")
					}
				}
				if err := session.Close(); err == nil || !strings.Contains(err.Error(), "is too slow") || time.Since(start) > c.most {
					t.Errorf("after %s: %v", time.Since(start), err)
				}
			})
		})
	}
}
