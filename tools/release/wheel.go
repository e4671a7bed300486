package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"strconv"
	"strings"
)

// writeWheel writes a wheel that holds no Python. The programs are its scripts, which an installer copies to the
// environment's bin folder, so they start with no interpreter.
func writeWheel(r *release, b *build) error {
	if b.wheel == nil {
		return nil
	}
	name := "stack_lint-" + r.version.python()
	info := name + ".dist-info"
	content := files{
		info + "/WHEEL": text("WHEEL", b.wheel),
		info + "/METADATA": text("METADATA", map[string]any{
			"Version":      r.version.python(),
			"Summary":      summary,
			"Licence":      b.licence,
			"LicenceFiles": b.legal.names(),
		}),
	}
	content.add(info+"/licenses", b.legal)
	content.add(name+".data/scripts", b.programs)
	if b.os != "windows" {
		content.add(name+".data/data/share", r.completions("site-functions"))
		content.add(name+".data/data/share/man/man1", r.support.under("man"))
	}

	rows := [][]string{{info + "/RECORD", "", ""}}
	for _, path := range content.names() {
		data := content[path].data
		sum := sha256.Sum256(data)
		rows = append(rows, []string{path, "sha256=" + base64.RawURLEncoding.EncodeToString(sum[:]), strconv.Itoa(len(data))})
	}
	var record bytes.Buffer
	if err := csv.NewWriter(&record).WriteAll(rows); err != nil {
		return err
	}
	content[info+"/RECORD"] = file{data: record.Bytes()}
	return r.writeZip(name+"-py3-none-"+strings.Join(b.wheel, ".")+".whl", content)
}
