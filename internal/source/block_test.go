package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTextsInABlockStayApart(t *testing.T) {
	blocks := map[string]*Block{"none": nil, "the system's": NewBlock(), "one that runs out": {bytes: make([]byte, 20)}}
	for name, block := range blocks {
		// The second file has grown since its size was taken, and the third has shrunk.
		texts := []string{"first", strings.Repeat("second", 3), "3", "", "the last one"}
		sizes := []int64{5, 2, 4, 0, 12}
		var files []*File
		for i, text := range texts {
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			file, err := Disk{}.ReadRegular(path, sizes[i], block)
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, file)
		}
		for i, file := range files {
			if file.Text != texts[i] {
				t.Errorf("with %s, got %q, want %q", name, file.Text, texts[i])
			}
		}
	}
}
