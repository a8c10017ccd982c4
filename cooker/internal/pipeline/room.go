package pipeline

import (
	"sync"
	"sync/atomic"

	"github.com/galley/galley/formats/blob"
)

// roomSize holds one batch of a pack's blobs, unless one of them is very large.
const roomSize = 24 << 20

// room is memory that is used again for each batch of blobs. The kernel clears each
// fresh page and Go each allocation, which together cost more than reading a blob does.
type room struct {
	once  sync.Once
	bytes []byte
	taken atomic.Uint64
}

// take returns bytes of any value, and may be called from many goroutines.
func (r *room) take(size uint64) []byte {
	aligned := blob.Align(size)
	end := r.taken.Add(aligned)
	if end > roomSize {
		return make([]byte, size, aligned)
	}
	r.once.Do(func() { r.bytes = make([]byte, roomSize) })
	return r.bytes[end-aligned : end : end][:size]
}

// empty takes back all that was taken.
func (r *room) empty() { r.taken.Store(0) }
