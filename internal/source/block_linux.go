package source

import (
	"syscall"
	"unsafe"
)

// largePages returns memory that Linux is asked to give in huge pages, or nil if it has none.
func largePages(size int) []byte {
	const pageSize = 2 << 20
	bytes := make([]byte, size+pageSize)
	start := -uintptr(unsafe.Pointer(&bytes[0])) % pageSize
	bytes = bytes[start:][:size]
	if syscall.Madvise(bytes, syscall.MADV_HUGEPAGE) != nil {
		return nil
	}
	return bytes
}
