package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"embed"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"
	"time"
)

// A file is one to be packed. It has no time, owner or mode of its own, since those would differ between builds.
type file struct {
	data       []byte
	executable bool
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

// files are the content of a package, by their paths with slashes.
type files map[string]file

// add puts other files into a folder of these.
func (all files) add(folder string, others files) {
	for name, other := range others {
		all[path.Join(folder, name)] = other
	}
}

// under returns the files in a folder, by their paths within it.
func (all files) under(folder string) files {
	found := files{}
	for name, each := range all {
		if within, ok := strings.CutPrefix(name, folder+"/"); ok {
			found[within] = each
		}
	}
	return found
}

func (all files) names() []string { return slices.Sorted(maps.Keys(all)) }

func readAll(folder fs.FS) (files, error) {
	found := files{}
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		found[name] = file{data: data}
		return err
	})
	return found, err
}

//go:embed text
var textFolder embed.FS

var texts = template.Must(template.ParseFS(textFolder, "text/*"))

// text fills in a template of the folder "text". They are part of this program, so a failure is a bug.
func text(name string, values any) file {
	var filled bytes.Buffer
	if err := texts.ExecuteTemplate(&filled, name, values); err != nil {
		panic(err)
	}
	return file{data: filled.Bytes()}
}

func jsonFile(object map[string]any) (file, error) {
	data, err := json.MarshalIndent(object, "", "  ")
	return file{data: append(data, '\n')}, err
}

func (r *release) writeTarball(name string, content files) error {
	return r.write(name, func(w io.Writer) error { return content.tarball(w, r.date) })
}

func (r *release) writeZip(name string, content files) error {
	return r.write(name, func(w io.Writer) error { return content.zip(w, r.date) })
}

func (all files) tarball(w io.Writer, date time.Time) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, name := range all.names() {
		each := all[name]
		header := &tar.Header{Name: name, Mode: int64(each.mode()), Size: int64(len(each.data)), ModTime: date}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(each.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func (all files) zip(w io.Writer, date time.Time) error {
	archive := zip.NewWriter(w)
	for _, name := range all.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date}
		header.SetMode(all[name].mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(all[name].data); err != nil {
			return err
		}
	}
	return archive.Close()
}
