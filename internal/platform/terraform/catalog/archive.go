package catalog

import (
	"archive/zip"
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed data
var embedded embed.FS

// entriesPerPage must agree with tools/catalog/terraform_archive.py. Neighbouring types are alike, so a page
// compresses far better than its entries would apart, and is still quick to unpack for the sake of one.
const entriesPerPage = 8

// embeddedProviders reads data/providers.txt, which has a line for each archive: its name, source and version.
func embeddedProviders() []*Provider {
	list, err := embedded.ReadFile("data/providers.txt")
	checkEmbedded("providers.txt", err)
	var providers []*Provider
	for line := range strings.Lines(string(list)) {
		words := strings.Fields(line)
		providers = append(providers, newProvider(words[1], words[2], &archive{name: words[0]}))
	}
	return providers
}

// archive is a store in an embedded zip file. Its file "index" lists the keys, sorted, one on a line.
// The files "0", "1" and so on are pages that hold the entries in that order, one line of JSON each.
type archive struct {
	name  string
	open  sync.Once
	files map[string]*zip.File
	index []string
}

func (a *archive) keys() []string {
	a.open.Do(func() {
		file, err := embedded.Open(path.Join("data", a.name))
		checkEmbedded(a.name, err)
		info, err := file.Stat()
		checkEmbedded(a.name, err)
		reader, err := zip.NewReader(file.(io.ReaderAt), info.Size())
		checkEmbedded(a.name, err)
		a.files = make(map[string]*zip.File, len(reader.File))
		for _, f := range reader.File {
			a.files[f.Name] = f
		}
		a.index = strings.Fields(string(a.read("index")))
	})
	return a.index
}

func (a *archive) entry(key string) *entry {
	position, ok := slices.BinarySearch(a.keys(), key)
	if !ok {
		return nil
	}
	lines := bytes.Split(a.read(strconv.Itoa(position/entriesPerPage)), []byte("\n"))
	e := &entry{}
	checkEmbedded(key, json.Unmarshal(lines[position%entriesPerPage], e))
	return e
}

func (a *archive) read(name string) []byte {
	r, err := a.files[name].Open()
	checkEmbedded(a.name, err)
	defer r.Close()
	data := make([]byte, a.files[name].UncompressedSize64)
	_, err = io.ReadFull(r, data)
	checkEmbedded(a.name, err)
	return data
}

// checkEmbedded panics on an error in the embedded data. The tests decode every entry, so no input can cause one.
func checkEmbedded(what string, err error) {
	if err != nil {
		panic(fmt.Sprintf("catalog: embedded provider: %s: %v", what, err))
	}
}
