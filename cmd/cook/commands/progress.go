package commands

import (
	"bufio"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"github.com/galley/galley/cmd/internal/cli"
	"github.com/galley/galley/cooker"
)

const refreshInterval = 100 * time.Millisecond

// progress shows a build on standard error: as a bar on a terminal, and
// elsewhere as a line for each asset that is cooked. It serves one build after another.
type progress struct {
	terminal bool
	bars     *mpb.Progress
	bar      *mpb.Bar

	mutex sync.Mutex
	lines *bufio.Writer
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func newProgress() *progress {
	return &progress{terminal: isTerminal(os.Stderr) && os.Getenv("TERM") != "dumb", lines: bufio.NewWriter(os.Stderr)}
}

// showWaiting is all the progress that a command shows if it cooks nothing.
func showWaiting(event cooker.Event) {
	if event.Waiting {
		fmt.Fprintln(os.Stderr, "waiting for another cook in this project to finish")
	}
}

func (p *progress) show(event cooker.Event) {
	switch {
	case event.Waiting:
		showWaiting(event)
	case event.Idle:
		p.end()
	case p.terminal:
		if p.bar == nil {
			p.bars = mpb.New(mpb.WithOutput(os.Stderr), mpb.WithRefreshRate(refreshInterval), mpb.WithWidth(40))
			p.bar = p.bars.AddBar(0, mpb.PrependDecorators(decor.Name("cooking ")), mpb.AppendDecorators(decor.CountersNoUnit("%d/%d")))
		}
		p.bar.SetTotal(int64(event.Total), false)
		p.bar.SetCurrent(int64(event.Done))
	case event.Cooked != "":
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if p.lines.Buffered() == 0 {
			time.AfterFunc(refreshInterval, p.flush)
		}
		fmt.Fprintln(p.lines, "cooked", cli.Text(event.Cooked))
	}
}

func (p *progress) flush() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	_ = p.lines.Flush()
}

// end clears the way for the report.
func (p *progress) end() {
	p.flush()
	if p.bar != nil {
		p.bar.Abort(true)
		p.bars.Wait()
		p.bar = nil
	}
}
