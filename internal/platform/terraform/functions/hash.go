package functions

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"hash"
	"io"
	"strings"

	"stack-lint/internal/value"
)

// A digest is a hash with the way in which it is written.
type digest struct {
	name, doc string
	hash      func() hash.Hash
	write     func([]byte) string
}

func digests() []digest {
	return []digest{
		{"md5", "The MD5 hash of a %s, in hexadecimal.", md5.New, hex.EncodeToString},
		{"sha1", "The SHA-1 hash of a %s, in hexadecimal.", sha1.New, hex.EncodeToString},
		{"sha256", "The SHA-256 hash of a %s, in hexadecimal.", sha256.New, hex.EncodeToString},
		{"sha512", "The SHA-512 hash of a %s, in hexadecimal.", sha512.New, hex.EncodeToString},
		{"base64sha256", "The SHA-256 hash of a %s, in Base64.", sha256.New, base64.StdEncoding.EncodeToString},
		{"base64sha512", "The SHA-512 hash of a %s, in Base64.", sha512.New, base64.StdEncoding.EncodeToString},
	}
}

func (d digest) of(data string) string {
	h := d.hash()
	_, _ = io.WriteString(h, data) // A hash takes any data.
	return d.write(h.Sum(nil))
}

func hashFunctions() []definition {
	definitions := []definition{
		{
			"bcrypt(text string, [cost number]) string",
			"A bcrypt hash of a text, with a new salt in each run.", partial, fresh,
		},
		{
			"rsadecrypt(ciphertext string, key string) string",
			"The text that a ciphertext in Base64 stands for, by a private RSA key.", knownOnly, rsaDecrypt,
		},
		{"uuid() string", "A random UUID, which is new in each run.", partial, fresh},
		{"uuidv5(namespace string, name string) string", "The UUID that a name has in a namespace.", oneToOne, namedUUID},
	}
	for _, d := range digests() {
		definitions = append(definitions, definition{
			d.name + "(text string) string", fmt.Sprintf(d.doc, "text"), oneToOne,
			func(c *call) *value.Value { return c.text(d.of(c.str(0))) },
		})
	}
	return definitions
}

// rsaDecrypt never decrypts: comparing two versions needs only the arguments, and the result is surely a secret.
func rsaDecrypt(c *call) *value.Value {
	if _, err := base64.StdEncoding.DecodeString(c.str(0)); err != nil {
		return c.reject(0, "Base64")
	}
	if !strings.Contains(c.str(1), "PRIVATE KEY-----") {
		return c.Fail(c.args[1], `argument "key" must be a private key in PEM`)
	}
	return c.unknown()
}

func namedUUID(c *call) *value.Value {
	written := c.str(0)
	// RFC 9562 gives these namespaces UUIDs that differ in one digit.
	if digit, ok := map[string]string{"dns": "0", "url": "1", "oid": "2", "x500": "4"}[written]; ok {
		written = "6ba7b81" + digit + "-9dad-11d1-80b4-00c04fd430c8"
	}
	digits := strings.ReplaceAll(strings.Trim(strings.TrimPrefix(written, "urn:uuid:"), "{}"), "-", "")
	namespace, err := hex.DecodeString(digits)
	if err != nil || len(namespace) != 16 {
		return c.reject(0, `"dns", "url", "oid", "x500" or a UUID`)
	}
	id := sha1.Sum(append(namespace, c.str(1)...))
	id[6] = id[6]&0x0f | 0x50
	id[8] = id[8]&0x3f | 0x80
	return c.text(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:16]))
}
