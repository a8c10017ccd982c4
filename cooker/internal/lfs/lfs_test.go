package lfs_test

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/galley/galley/cooker/internal/lfs"
	"github.com/galley/galley/cooker/work"
	"github.com/galley/galley/internal/gittest"
	"github.com/galley/galley/internal/scratch"
)

func pointerTo(content string) lfs.Pointer {
	return lfs.Pointer{OID: sha256.Sum256([]byte(content)), Size: int64(len(content))}
}

func TestParse(t *testing.T) {
	want := pointerTo("art")
	text := want.String()
	for _, sound := range []string{text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text), text + "\n\n", text + "x-later 1\n"} {
		if got, err := lfs.Parse([]byte(sound)); got != want || err != nil || !lfs.IsPointer([]byte(sound)) {
			t.Errorf("%q: %v, %v", sound, got, err)
		}
	}
	for _, change := range [][2]string{
		{"size 3", "size -3"}, {"size 3", "size three"}, {"size 3", ""}, {"sha256:", "md5:"}, {"sha256:", "sha256:00"},
		{"size 3", "size 3\n=======\nsize 4"}, {"oid", "ext-0-crypt sha256:00\noid"},
	} {
		if got, err := lfs.Parse([]byte(strings.Replace(text, change[0], change[1], 1))); err == nil {
			t.Errorf("with %q: %v", change[1], got)
		}
	}
}

// server speaks the batch API of Git LFS.
type server struct {
	objects map[string]string
	batches atomic.Int64
	// before, if set, is called before each download.
	before func(*http.Request)
	// refused is a method that finds nothing.
	refused string
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == s.refused {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	if r.Method == http.MethodGet {
		if s.before != nil {
			s.before(r)
		}
		_, _ = io.WriteString(w, s.objects[r.URL.Path[1:]])
		return
	}
	s.batches.Add(1)
	var batch struct {
		Objects []struct {
			OID  string `json:"oid"`
			Size int    `json:"size"`
		} `json:"objects"`
	}
	_ = json.NewDecoder(r.Body).Decode(&batch)
	var answers []string
	for _, o := range batch.Objects {
		answer := fmt.Sprintf(`"actions": {"download": {"href": "http://%s/%s?signature=secret"}}`, r.Host, o.OID)
		if s.objects[o.OID] == "" {
			answer = `"error": {"code": 404, "message": "no such art"}`
		}
		answers = append(answers, fmt.Sprintf(`{"oid": %q, "size": %d, "authenticated": true, %s}`, o.OID, o.Size, answer))
	}
	w.Header().Set("Content-Type", "application/vnd.git-lfs+json")
	_, _ = fmt.Fprintf(w, `{"objects": [%s]}`, strings.Join(answers, ","))
}

// serve returns some files of a repository whose remote is a server, with more settings.
func serve(t *testing.T, s *server, count int, settings string) (files []lfs.File) {
	if exec.Command("git", "lfs", "version").Run() != nil {
		t.Skip("git lfs is not installed")
	}
	t.Parallel()
	listening := httptest.NewServer(s)
	t.Cleanup(listening.Close)
	dir := scratch.Dir(t)
	gittest.Must(t, dir, "init")
	remote := strings.Replace(listening.URL, "://", "://ci:secret@", 1)
	config := fmt.Sprintf("[http]\nproxy =\n[credential]\nhelper =\n[lfs]\nurl = %s\n%s[lfs \"transfer\"]\nmaxretries = 1\n", remote, settings)
	if err := os.WriteFile(filepath.Join(dir, ".git", "config"), []byte(config), 0o666); err != nil {
		t.Fatal(err)
	}
	s.objects = map[string]string{}
	for i := range count {
		files = append(files, lfs.File{Name: filepath.Join(dir, "file"), Pointer: pointerTo(fmt.Sprint("art ", i))})
		s.objects[oid(files[i])] = fmt.Sprint("art ", i)
	}
	return files
}

func oid(file lfs.File) string { return fmt.Sprintf("%x", file.OID) }

func TestFetchAsksInBatchesAndOutlastsFailures(t *testing.T) {
	s := new(server)
	files := serve(t, s, 250, "storage = elsewhere\nfetchexclude = *\n")
	delete(s.objects, oid(files[7]))
	s.objects[oid(files[150])] = "art 151"
	objects := lfs.NewObjects(t.Context(), nil)
	if err := objects.Fetch(files); err != nil {
		t.Fatal(err)
	}
	for i, file := range files {
		place, err := objects.Place(file)
		data, _ := os.ReadFile(place)
		switch {
		case i == 7 && (err == nil || !strings.Contains(err.Error(), "no such art")):
			t.Errorf("the missing object: %v", err)
		case i == 150 && err == nil:
			t.Error("the wrong bytes were taken")
		case i != 7 && i != 150 && (err != nil || string(data) != fmt.Sprint("art ", i) || !strings.Contains(place, "elsewhere")):
			t.Errorf("%s holds %q: %v", place, data, err)
		}
	}
	if count, _ := objects.Fetched(); count != 248 || s.batches.Load() > 10 {
		t.Errorf("fetched %d in %d batches", count, s.batches.Load())
	}
}

func TestAFailureShowsNoCredential(t *testing.T) {
	for _, refused := range []string{http.MethodPost, http.MethodGet} {
		t.Run(refused, func(t *testing.T) {
			file := serve(t, &server{refused: refused}, 1, "")[0]
			_, err := lfs.NewObjects(t.Context(), nil).Place(file)
			if err == nil || !strings.Contains(err.Error(), "not found: http://127.0.0.1") || strings.Contains(err.Error(), "secret") {
				t.Error(err)
			}
		})
	}
}

func TestJobsThatEachAskForOneObjectMakeUpBatches(t *testing.T) {
	s := new(server)
	files := serve(t, s, 60, "")
	pool := work.NewPool(2)
	objects := lfs.NewObjects(t.Context(), pool)
	pool.For(len(files), func(i int) {
		if _, err := objects.Place(files[i]); err != nil {
			t.Error(err)
		}
	})
	if batches := s.batches.Load(); batches > 15 {
		t.Errorf("%d batches", batches)
	}
}

func TestFetchStopsWhenTold(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	s := &server{before: func(r *http.Request) {
		stop()
		select {
		case <-r.Context().Done():
		case <-time.After(20 * time.Second):
			t.Error("git lfs is still downloading")
		}
	}}
	files := serve(t, s, 1, "")
	if err := lfs.NewObjects(ctx, nil).Fetch(files); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
