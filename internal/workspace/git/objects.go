package git

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"time"
	"unsafe"

	"stack-lint/internal/limits"
	"stack-lint/internal/source"
)

// objects holds the blobs read so far, and the process that reads more.
type objects struct {
	sync.Mutex
	blobs map[string]string
	size  int
	batch *batch
}

// cacheSize bounds the blobs kept by a server that runs through many commits.
const cacheSize = 32 << 20

// blob returns the content of a blob, from the cache if it can. A full cache is emptied.
func (r *Repo) blob(id string) (string, error) {
	cache := &r.objects
	cache.Lock()
	defer cache.Unlock()
	if content, ok := cache.blobs[id]; ok {
		return content, nil
	}
	if r.hungLately() {
		return "", timeoutError("cat-file", r.timeLimit)
	}
	content, err := r.readBlob(id)
	if err != nil {
		return "", err
	}
	if cache.blobs == nil || cache.size+len(content) > cacheSize {
		cache.blobs = map[string]string{}
		cache.size = 0
	}
	cache.size += len(content)
	cache.blobs[strings.Clone(id)] = content // id is a slice of a whole listing, which must not be kept alive
	return content, nil
}

// readBlob asks git for a blob. The caller holds the lock.
func (r *Repo) readBlob(id string) (content string, err error) {
	cache := &r.objects
	if cache.batch == nil {
		if cache.batch, err = r.startBatch(); err != nil {
			//nolint:errorlint // a missing git must not pass for a missing file
			return "", fmt.Errorf("git cat-file: %v", err)
		}
	}
	b := cache.batch
	deadline := time.AfterFunc(r.timeLimit, b.interrupt)
	content, err = b.read(id)
	inTime := deadline.Stop()
	if err == nil && inTime {
		return content, nil
	}
	cache.stop()
	switch {
	case !inTime:
		r.noteHang()
		return "", timeoutError("cat-file", r.timeLimit)
	case errors.Is(err, source.ErrTooLarge):
		return "", err
	}
	return "", fmt.Errorf("%w (%s)", errNoObject, stderrLine(b.stderr.String(), err))
}

var errNoObject = errors.New("git cannot read it")

func (cache *objects) stop() {
	if cache.batch != nil {
		cache.batch.interrupt()
		_ = cache.batch.cmd.Wait() // it was killed
		cache.batch = nil
	}
}

// batch is a running "git cat-file --batch", which answers many requests for blobs without a process for each.
type batch struct {
	cmd       *exec.Cmd
	requests  io.Writer
	answers   *bufio.Reader
	stderr    bytes.Buffer
	interrupt func()
}

func (r *Repo) startBatch() (*batch, error) {
	ctx, kill := context.WithCancel(context.Background())
	b := &batch{cmd: r.command(ctx, "cat-file", "--batch")}
	b.cmd.Stderr = &b.stderr
	stdin, inErr := b.cmd.StdinPipe()
	stdout, outErr := b.cmd.StdoutPipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		err = b.cmd.Start()
	}
	if err != nil {
		kill()
		return nil, err
	}
	b.requests = stdin
	b.answers = bufio.NewReader(stdout)
	b.interrupt = func() {
		kill()
		stdout.Close()
	}
	return b, nil
}

// read asks for one blob. The answer is a line "ID blob SIZE", and then the content. After an error the stream is
// out of step, and the process must be stopped.
func (b *batch) read(id string) (string, error) {
	if _, err := io.WriteString(b.requests, id+"\n"); err != nil {
		return "", err
	}
	header, err := b.answers.ReadString('\n')
	if err != nil {
		return "", err
	}
	header = strings.TrimSpace(header)
	size, err := strconv.ParseUint(strings.TrimPrefix(header, id+" blob "), 10, 64)
	switch {
	case err != nil:
		return "", errors.New(header)
	case size > limits.FileSize:
		return "", source.ErrTooLarge
	}
	content := make([]byte, size+1) // a line break follows
	_, err = io.ReadFull(b.answers, content)
	return string(content[:size]), err
}

// hashesTo reports whether a blob with the given content has the given ID.
func hashesTo(content, id string) bool {
	hash := sha1.New()
	if len(id) == 2*sha256.Size {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00", len(content))
	hash.Write(unsafe.Slice(unsafe.StringData(content), len(content))) // it only reads, and whole projects pass through here
	return hex.EncodeToString(hash.Sum(nil)) == id
}
