package source

import "sync/atomic"

// A Block is memory for the texts of many files. To get a small page from the system costs more than to read a file
// into it, so a block comes in a few large ones. It is freed only with the last of its texts.
// It is safe for concurrent use, and a nil Block gives ordinary memory.
type Block struct {
	bytes []byte
	used  atomic.Int64
}

// blockSize holds a few thousand templates. Only the part that is used costs memory.
const blockSize = 12 << 20

// NewBlock returns a block, or nil on a system where it would gain nothing.
func NewBlock() *Block {
	if bytes := largePages(blockSize); bytes != nil {
		return &Block{bytes: bytes}
	}
	return nil
}

// take returns so many bytes, from the block while it lasts.
func (b *Block) take(size int64) []byte {
	if b != nil {
		if end := b.used.Add(size); end <= int64(len(b.bytes)) {
			return b.bytes[end-size : end : end]
		}
	}
	return make([]byte, size)
}
