package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/galley/galley/cooker/internal/store"
	"github.com/galley/galley/formats/asset"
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
		"always busy":        {slowServer{status: http.StatusTooManyRequests, burst: 4 << 10}, mostPause},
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
				if err := session.Close(); err == nil || !strings.Contains(err.Error(), "is too slow") && !strings.Contains(err.Error(), "429") || time.Since(start) > c.most {
					t.Errorf("after %s: %v", time.Since(start), err)
				}
			})
		})
	}
}

// storageFront is a cache in front of slow storage, which says nothing until it
// has moved a whole object.
type storageFront map[string][]byte

func (s storageFront) RoundTrip(request *http.Request) (*http.Response, error) {
	const bytesPerSecond = 1 << 20
	if request.Body != nil {
		s[request.URL.Path], _ = io.ReadAll(request.Body)
	}
	httptrace.ContextClientTrace(request.Context()).WroteRequest(httptrace.WroteRequestInfo{})
	data, found := s[request.URL.Path]
	if !found {
		return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
	}
	err := sleep(request.Context(), time.Duration(len(data))*time.Second/bytesPerSecond)
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(data))}, err
}

type objects map[asset.Hash][]byte

func (o objects) Object(hash asset.Hash) ([]byte, bool) { return o[hash], o[hash] != nil }

func (o objects) PutObject(data []byte) (asset.Hash, error) {
	o[asset.Sum(data)] = data
	return asset.Sum(data), nil
}

func TestALargeObjectMayBeLongInComing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := Server{url: "http://127.0.0.1", client: &http.Client{Transport: storageFront{}}}
		written, read := objects{}, objects{}
		hash, _ := written.PutObject(make([]byte, 22<<20))
		writer, reader := server.Start(t.Context(), written), server.Start(t.Context(), read)
		putErr := writer.Put(store.Key{}, store.Record{Objects: []asset.Hash{hash}})
		_, found := reader.Get(store.Key{})
		if err := errors.Join(putErr, writer.Close(), reader.Close()); err != nil || !found || read[hash] == nil {
			t.Errorf("found %t: %v", found, err)
		}
	})
}
