package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/galley/galley/cooker"
	"github.com/galley/galley/editor"
	"github.com/galley/galley/editor/control"
)

func init() {
	register(benchmark{name: "edit", about: "round trips on the editor's socket, in a level of 100,000 entities; run from the repository's root", run: benchEdit})
}

// editCalls are timed in turn. # is a number from 100 to 899 that differs in each round.
var editCalls = []struct{ work, verb, params string }{
	{"query a circle of 20 m", "query", `{"area":{"center":[#,500],"radius":20}}`},
	{"query all by model", "query", `{"model":"props/oak.glb","offset":#}`},
	{"query the nearest 10", "query", `{"near":[#,500],"limit":10}`},
	{"raycast across the level", "raycast", `{"origin":[0,40,#],"direction":[1,-0.05,0.1]}`},
	{"heights over 100 m", "heights", `{"area":{"center":[#,500],"radius":50}}`},
	{"find a clear patch of 2 m", "find_clear", `{"radius":2,"near":[#,500]}`},
	{"search all in vain for one of 10 m", "find_clear", `{"radius":10,"near":[#,500]}`},
	{"create one", "create", `{"model":"props/rock.glb","position":[#,500]}`},
	{"transform one", "transform", `{"id":#,"move":[1,1]}`},
	{"delete one", "delete", `[1#]`},
	{"undo one", "undo", `{}`},
	{"status", "status", `{}`},
}

func benchEdit(h *harness) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	options, err := editProject(ctx, h)
	if err != nil {
		return err
	}
	start := time.Now()
	e, err := editor.Open(ctx, options)
	if err != nil {
		return err
	}
	defer func() { _ = e.Close() }()
	printRatio("open", time.Since(start), "", 0)
	listener, err := control.Listen(filepath.Join(options.Dir, "socket"))
	if err != nil {
		return err
	}
	go func() { _ = control.Server{Editor: e}.Accept(ctx, listener) }()
	connection, err := net.Dial("unix", filepath.Join(options.Dir, "socket"))
	if err != nil {
		return err
	}
	defer func() { _ = connection.Close() }()
	client := editClient{connection, bufio.NewReader(connection)}
	for _, call := range editCalls {
		if err := client.time(call.work, 41, call.verb, call.params); err != nil {
			return err
		}
	}
	return client.time("save", 1, "save", "{}")
}

// editProject has the editor itself fill a level, and times that.
func editProject(ctx context.Context, h *harness) (editor.Options, error) {
	dir, err := h.folder()
	options := editor.Options{Dir: dir, Level: "big.level.toml", StateDir: filepath.Join(dir, "state")}
	if err == nil {
		err = os.CopyFS(filepath.Join(dir, "assets"), os.DirFS("assets"))
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "assets", options.Level), []byte("[terrain]\nsize = [1024, 1024]\nnoise = { seed = 1 }\n"), 0o666)
	}
	if err == nil {
		_, err = cooker.Build(ctx, cooker.Options{Dir: dir})
	}
	if err != nil {
		return options, err
	}
	e, err := editor.Open(ctx, options)
	if err != nil {
		return options, err
	}
	start := time.Now()
	_, err = e.Call(ctx, "scatter", []byte(`{"count":100000,"entities":[{"model":"props/oak.glb"},{"model":"props/pine.glb"}]}`))
	printRatio("scatter 100,000", time.Since(start), "", 0)
	_, saveErr := e.Call(ctx, "save", nil)
	return options, errors.Join(err, saveErr, e.Close())
}

type editClient struct {
	connection net.Conn
	answers    *bufio.Reader
}

// time prints the median of a call's round trips.
func (c editClient) time(work string, rounds int, verb, params string) error {
	times := make([]time.Duration, rounds)
	for i := range times {
		request := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":%q,"params":%s}`, verb, strings.ReplaceAll(params, "#", fmt.Sprint(100+i*19)))
		start := time.Now()
		fmt.Fprintln(c.connection, request)
		answer, err := c.answers.ReadString('\n')
		times[i] = time.Since(start)
		if err != nil || !strings.Contains(answer, `"result"`) {
			return errors.Join(err, fmt.Errorf("%s: %s", work, answer))
		}
	}
	printRatio(work, median(times), "", 0)
	return nil
}
