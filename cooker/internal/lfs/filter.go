package lfs

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strconv"
)

// filter speaks git's long-running filter protocol (see gitattributes(5)) to
// git lfs filter-process, as a checkout does.
//
// That is the one way to hand git lfs a batch of pointers: git lfs fetch takes only
// refs and patterns, and would list the whole tree to match them. Each pointer is
// sent as a file that may be delayed, which queues its download. A checkout would
// then ask for each file's bytes. They are in the local store by then, so this does not.
type filter struct {
	requests *bufio.Writer
	answers  *bufio.Reader
	// err is the first failure to read.
	err error
}

func runFilter(command *exec.Cmd, batch []*object) error {
	requests, requestsErr := command.StdinPipe()
	answers, answersErr := command.StdoutPipe()
	if err := cmp.Or(requestsErr, answersErr, command.Start()); err != nil {
		return err
	}
	f := &filter{requests: bufio.NewWriter(requests), answers: bufio.NewReader(answers)}
	f.download(batch)
	_ = requests.Close()
	_ = answers.Close()
	return cmp.Or(f.err, command.Wait())
}

func (f *filter) download(batch []*object) {
	f.send("git-filter-client\n", "version=2\n")
	f.receive()
	f.send("capability=clean\n", "capability=smudge\n", "capability=delay\n")
	f.receive()
	delayed := map[string]bool{}
	for i, wanted := range batch {
		name := "pathname=" + strconv.Itoa(i) + "\n"
		if f.smudge(name, wanted.Pointer) {
			delayed[name] = true
		}
	}
	// Each is listed when it has arrived, and those that failed at the end.
	for len(delayed) > 0 {
		f.send("command=list_available_blobs\n")
		listed := f.receive()
		f.receive() // The status
		if len(listed) == 0 {
			return
		}
		for _, name := range listed {
			delete(delayed, name)
		}
	}
}

// smudge asks for one file, and reports whether it is delayed. One that is not was
// at hand, as in a reference repository, and is in the store now too.
func (f *filter) smudge(name string, pointer Pointer) (delayed bool) {
	f.send("command=smudge\n", name, "can-delay=1\n")
	f.send(pointer.String())
	status := f.receive()
	if slices.Contains(status, "status=success\n") {
		for f.packet() != nil {
			continue // The file's bytes
		}
		f.receive() // The final status
	}
	return slices.Contains(status, "status=delayed\n")
}

// A packet starts with its length, these digits included, in hexadecimal. Zero ends a list.
const lengthDigits = 4

// send writes a list of packets. If the process has ended, so have its answers.
func (f *filter) send(packets ...string) {
	for _, packet := range packets {
		_, _ = fmt.Fprintf(f.requests, "%04x%s", lengthDigits+len(packet), packet)
	}
	_, _ = f.requests.WriteString("0000")
	_ = f.requests.Flush()
}

func (f *filter) receive() (packets []string) {
	for packet := f.packet(); packet != nil; packet = f.packet() {
		packets = append(packets, string(packet))
	}
	return packets
}

// packet returns nil at the end of a list, and after a failure.
func (f *filter) packet() []byte {
	length, err := strconv.ParseUint(string(f.read(lengthDigits)), 16, 16)
	f.err = cmp.Or(f.err, err)
	if length < lengthDigits {
		return nil
	}
	return f.read(int(length) - lengthDigits)
}

func (f *filter) read(size int) []byte {
	if f.err != nil {
		return nil
	}
	data := make([]byte, size)
	_, f.err = io.ReadFull(f.answers, data)
	return data
}
