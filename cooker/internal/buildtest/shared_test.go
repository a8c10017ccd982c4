package buildtest

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley/galley/cooker/importer"
	"github.com/galley/galley/cooker/internal/jobs"
	"github.com/galley/galley/cooker/internal/pipeline"
	"github.com/galley/galley/cooker/internal/remote"
)

const secret = "s3cr3t-token"

// cacheServer is a plain HTTP cache.
type cacheServer struct {
	mutex sync.Mutex
	files map[string][]byte
	puts  int
}

func (s *cacheServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	digest := sha256.Sum256(body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch data, found := s.files[r.URL.Path]; {
	case r.Header.Get("Authorization") != "Bearer "+secret:
		w.WriteHeader(http.StatusUnauthorized)
	case r.Method == http.MethodPut && strings.HasPrefix(r.URL.Path, "/cas/") && r.URL.Path != "/cas/"+hex.EncodeToString(digest[:]):
		w.WriteHeader(http.StatusBadRequest)
	case r.Method == http.MethodPut:
		s.files[r.URL.Path] = body
		s.puts++
	case !found:
		w.WriteHeader(http.StatusNotFound)
	default:
		_, _ = w.Write(data)
	}
}

func serve(t *testing.T, handler http.Handler) *remote.Server {
	listening := httptest.NewServer(handler)
	t.Cleanup(listening.Close)
	return dial(t, listening.URL)
}

func dial(t *testing.T, url string) *remote.Server {
	server, err := remote.NewServer(url, func(name string) string { return map[string]string{remote.TokenVariable: secret}[name] })
	if err != nil {
		t.Fatal(err)
	}
	return server
}

// checkout returns the same sources with no local state, and a shared cache.
func (f *fixture) checkout(server *remote.Server, write bool) *fixture {
	other := f.clone("assets")
	other.options.Remote, other.options.RemoteWrite, other.options.Frozen = server, write, true
	return other
}

func TestAnEmptyCheckoutCooksNothingFromASharedCache(t *testing.T) {
	f := newFixture(t, sampleFiles())
	f.write("assets/empty.txt", "")
	f.write("assets/copy/a.note", sampleFiles()["assets/a.note"])
	f.write("assets/copy/data.inc", "differs")
	f.write("assets/copy/art/t.png", string(picture(1)))
	backend := &cacheServer{files: map[string][]byte{}}
	f.options.Remote = serve(t, backend)
	f.build()
	if backend.puts != 0 {
		t.Fatalf("a reader wrote %d times", backend.puts)
	}
	// What was cooked before is uploaded too, and only once.
	f.options.RemoteWrite = true
	f.build()
	puts := backend.puts
	f.build()
	second := f.checkout(f.options.Remote, true)
	if report := second.build(); report.Cooked != 0 || len(report.Warnings) != 0 || backend.puts != puts {
		t.Errorf("%d more uploads, and %+v", backend.puts-puts, report)
	}
	if !maps.Equal(second.files("build"), f.files("build")) {
		t.Error("the builds differ")
	}
}

func TestShardsCoverTheProjectOnceAndEvenly(t *testing.T) {
	f := newFixture(t, sampleFiles())
	for i := range 60 {
		f.write(fmt.Sprintf("assets/many/%d.txt", i), fmt.Sprint(i))
	}
	total := f.build().Assets
	server, cooked := serve(t, &cacheServer{files: map[string][]byte{}}), 0
	for number := 1; number <= 4; number++ {
		shard := f.checkout(server, true)
		shard.options.Shard = jobs.Shard{Number: number, Count: 4}
		report := shard.build()
		cooked += report.Cooked
		if report.Cooked < total/4-4 || report.Cooked > total/4+4 || len(shard.files("build")) > 0 {
			t.Errorf("shard %d: %+v", number, report)
		}
	}
	// Two assets have two jobs each, which may fall to two shards.
	if cooked < total || cooked > total+2 {
		t.Errorf("the shards cooked %d of %d assets", cooked, total)
	}
	last := f.checkout(server, false)
	if report := last.build(); report.Cooked != 0 || !maps.Equal(last.files("build"), f.files("build")) {
		t.Errorf("the last job: %+v", report)
	}
}

func TestADamagedSharedCacheIsAMissAndIsRepaired(t *testing.T) {
	f := newFixture(t, sampleFiles())
	backend := &cacheServer{files: map[string][]byte{}}
	server := serve(t, backend)
	f.options.Remote, f.options.RemoteWrite = server, true
	f.build()
	for name, sound := range maps.Clone(backend.files) {
		backend.files[name] = append([]byte{}, sound...)
		backend.files[name][max(0, len(sound)-6)] ^= 1
		other := f.checkout(server, true)
		other.options.Strict = true
		if report := other.build(); len(report.Warnings) != 1 || !maps.Equal(other.files("build"), f.files("build")) {
			t.Fatalf("with %s damaged: %+v", name, report)
		}
		if report := f.checkout(server, false).build(); report.Cooked != 0 || len(report.Warnings) != 0 {
			t.Fatalf("%s was not repaired: %+v", name, report)
		}
	}
}

func TestABadServerCostsOneWarning(t *testing.T) {
	t.Parallel()
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	handlers := map[string]http.HandlerFunc{
		"500": func(w http.ResponseWriter, r *http.Request) {
			http.Error(w, r.Header.Get("Authorization"), http.StatusInternalServerError)
		},
		"403":     func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) },
		"302":     func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"damaged": func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") },
		"malformed": func(w http.ResponseWriter, r *http.Request) {
			connection, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(connection, r.Header.Get("Authorization")+"\r\n\r\n")
			_ = connection.Close()
		},
		"refused": nil,
	}
	for cause, handler := range handlers {
		t.Run(cause, func(t *testing.T) {
			f := newFixture(t, sampleFiles())
			f.options.Remote, f.options.RemoteWrite = dial(t, closed.URL), true
			if handler != nil {
				f.options.Remote = serve(t, handler)
			}
			start := time.Now()
			report := f.build()
			if len(report.Warnings) != 1 || report.Cooked != report.Assets || !strings.Contains(report.Warnings.Error(), cause) || strings.Contains(report.Warnings.Error(), secret) {
				t.Errorf("after %s: %+v", time.Since(start), report)
			}
		})
	}
}

func TestAWarmWriterRestoresEvictedObjects(t *testing.T) {
	f := newFixture(t, sampleFiles())
	backend := &cacheServer{files: map[string][]byte{}}
	f.options.Remote, f.options.RemoteWrite = serve(t, backend), true
	f.build()
	maps.DeleteFunc(backend.files, func(name string, _ []byte) bool { return strings.HasPrefix(name, "/cas/") })
	f.build()
	if report := f.checkout(f.options.Remote, false).build(); report.Cooked != 0 {
		t.Errorf("got %+v", report)
	}
}

// refusing answers some requests with a status, and passes the rest to a cache.
func refusing(status func(*http.Request) int) http.Handler {
	backend := &cacheServer{files: map[string][]byte{}}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if code := status(r); code != 0 {
			w.WriteHeader(code)
			return
		}
		backend.ServeHTTP(w, r)
	})
}

func TestOneRefusedUploadStopsNoOther(t *testing.T) {
	for _, code := range []int{http.StatusRequestEntityTooLarge, http.StatusBadRequest} {
		f := newFixture(t, map[string]string{"assets/large.note": strings.Repeat("x", 900<<10)})
		for i := range 100 {
			f.write(fmt.Sprintf("assets/%d.note", i), fmt.Sprint(i))
		}
		f.build()
		shard := f.checkout(serve(t, refusing(func(r *http.Request) int {
			if r.ContentLength > 500<<10 {
				return code
			}
			return 0
		})), true)
		shard.options.Shard = jobs.Shard{Number: 1, Count: 1}
		if report := shard.build(); !strings.Contains(report.Warnings.Error(), fmt.Sprint("with ", code)) {
			t.Errorf("the shard: %+v", report)
		}
		if report := f.checkout(shard.options.Remote, false).build(); report.Cooked != 1 {
			t.Errorf("after a %d: %+v", code, report)
		}
	}
}

func TestUploadsOutlastABusyServerAndMakeTheirFolders(t *testing.T) {
	var requests atomic.Int32
	var folders sync.Map
	for name, status := range map[string]func(*http.Request) int{
		"busy": func(*http.Request) int {
			if requests.Add(1) <= 20 {
				return http.StatusTooManyRequests
			}
			return 0
		},
		"WebDAV": func(r *http.Request) int {
			if r.Method == "MKCOL" {
				folders.Store(path.Dir(r.URL.Path), true)
				return http.StatusCreated
			}
			if _, made := folders.Load(path.Dir(r.URL.Path)); !made && r.Method == http.MethodPut {
				return http.StatusConflict
			}
			return 0
		},
	} {
		f := newFixture(t, sampleFiles())
		f.options.Remote, f.options.RemoteWrite = serve(t, refusing(status)), true
		first := f.build()
		if second := f.checkout(f.options.Remote, false).build(); len(first.Warnings) != 0 || second.Cooked != 0 {
			t.Errorf("%s: %+v, and then %+v", name, first, second)
		}
	}
}

func TestAShardThatCannotUploadFails(t *testing.T) {
	f := newFixture(t, sampleFiles())
	f.build()
	for _, code := range []int{http.StatusForbidden, http.StatusMethodNotAllowed, http.StatusRequestEntityTooLarge} {
		shard := f.checkout(serve(t, refusing(func(r *http.Request) int {
			if r.Method == http.MethodPut {
				return code
			}
			return 0
		})), true)
		shard.options.Shard = jobs.Shard{Number: 1, Count: 1}
		report, err := pipeline.Build(t.Context(), shard.options)
		if err == nil || !strings.Contains(err.Error(), "did not reach") || !strings.Contains(report.Warnings.Error(), fmt.Sprint(code)) {
			t.Errorf("after a %d: %v, and %+v", code, err, report)
		}
	}
}

func TestResultsThatTheLocalCacheLostAreUploadedToo(t *testing.T) {
	f := newFixture(t, sampleFiles())
	f.build()
	f.must(os.RemoveAll(f.path(".cook/cache")))
	f.options.Remote, f.options.RemoteWrite = serve(t, &cacheServer{files: map[string][]byte{}}), true
	f.build()
	if report := f.checkout(f.options.Remote, false).build(); report.Cooked != 0 {
		t.Errorf("got %+v", report)
	}
}

func TestCheckReplacesAWrongSharedResultAndSpreadsNone(t *testing.T) {
	for _, uploaded := range []bool{true, false} {
		f := newFixture(t, map[string]string{"assets/a.note": "right"})
		server := serve(t, &cacheServer{files: map[string][]byte{}})
		f.options.Remote, f.options.RemoteWrite = server, uploaded
		f.options.Importers = []importer.Importer{faultyNotes{}}
		f.build()
		f.options.Importers, f.options.RemoteWrite = []importer.Importer{notes{}}, true
		f.options.Check, f.options.Shard = true, jobs.Shard{Number: 1, Count: 1}
		if report, err := pipeline.Build(t.Context(), f.options); err == nil || report.Failed != 1 {
			t.Fatalf("the check: %+v", report)
		}
		other := f.checkout(server, false)
		if report := other.build(); report.Cooked != 0 || !strings.HasPrefix(other.published()["a.note"], "right") {
			t.Errorf("published %q, and %+v", other.published(), report)
		}
	}
}

// faultyNotes cooks the wrong bytes under the right key.
type faultyNotes struct{ notes }

func (n faultyNotes) Probe(ctx context.Context, source *importer.Source) (importer.Job, error) {
	source.Data = []byte("wrong")
	return n.notes.Probe(ctx, source)
}
