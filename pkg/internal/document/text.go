// Package document reads Kubernetes objects from files as people save them: JSON or YAML, gzipped or not, in
// UTF-8 or UTF-16, with any line ends, as lists or one after another. It streams, and refuses what is past its limits.
package document

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// Limits, all far above what an API server stores: etcd takes 1.5 MiB for one object.
const (
	// MaxSize bounds one object, also once its YAML aliases are expanded, and any file that is read whole.
	MaxSize = 32 << 20
	// MaxDepth bounds the nesting within an object.
	MaxDepth = 1000
	// MaxRatio bounds how much a gzip stream may grow, once it has yielded MaxSize bytes.
	MaxRatio = 500
)

var errTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxSize>>20)

// ReadFile returns a small text file as UTF-8 with Unix line ends.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := ReadAll(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// ReadRaw returns a small file byte for byte.
func ReadRaw(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, MaxSize+1))
	if len(raw) > MaxSize {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return raw, err
}

// ReadAll is ReadFile for an open stream.
func ReadAll(r io.Reader) ([]byte, error) {
	decoded, err := decode(r, smallBuffer)
	if err != nil {
		return nil, err
	}
	text, err := io.ReadAll(io.LimitReader(decoded, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxSize {
		return nil, errTooLarge
	}
	if bytes.IndexByte(text, '\r') < 0 {
		return text, nil
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), nil
}

const bufferSize, smallBuffer = 64 << 10, 4 << 10

// decode also mends lines that end in a carriage return alone, which would hide the separators of documents.
func decode(r io.Reader, bufferSize int) (*bufio.Reader, error) {
	text, err := unpack(r, bufferSize)
	if err != nil {
		return nil, err
	}
	start, err := text.Peek(smallBuffer)
	if err != nil && err != io.EOF { //nolint:errorlint // A Reader returns io.EOF itself.
		return nil, err
	}
	if bytes.IndexByte(start, '\n') < 0 && bytes.IndexByte(bytes.TrimRight(start, "\r"), '\r') >= 0 {
		text = bufio.NewReaderSize(transform.NewReader(text, runes.Map(func(r rune) rune {
			if r == '\r' {
				return '\n'
			}
			return r
		})), bufferSize)
	}
	return text, nil
}

// unpack undoes gzip and UTF-16, and drops a byte-order mark.
func unpack(r io.Reader, bufferSize int) (*bufio.Reader, error) {
	packed := &countingReader{Reader: r}
	text := bufio.NewReaderSize(packed, bufferSize)
	if start, _ := text.Peek(2); bytes.Equal(start, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(text)
		if err != nil {
			return nil, fmt.Errorf("damaged gzip data: %w", err)
		}
		text = bufio.NewReaderSize(&bombGuard{unpacked: countingReader{Reader: unpacked}, packed: packed}, bufferSize)
	}
	start, _ := text.Peek(len(byteOrderMark))
	if order, wide := utf16Order(start); wide {
		return bufio.NewReaderSize(unicode.UTF16(order, unicode.UseBOM).NewDecoder().Reader(text), bufferSize), nil
	}
	if bytes.Equal(start, byteOrderMark) {
		_, _ = text.Discard(len(byteOrderMark))
	}
	return text, nil
}

var byteOrderMark = []byte("\uFEFF")

func utf16Order(start []byte) (unicode.Endianness, bool) {
	switch {
	case len(start) < 2:
		return unicode.BigEndian, false
	case start[0] == 0xff && start[1] == 0xfe, start[0] != 0 && start[1] == 0:
		return unicode.LittleEndian, true
	default:
		return unicode.BigEndian, start[0] == 0xfe && start[1] == 0xff || start[0] == 0 && start[1] != 0
	}
}

type countingReader struct {
	io.Reader
	count int64
}

func (c *countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count += int64(n)
	return n, err
}

type bombGuard struct {
	unpacked countingReader
	packed   *countingReader
}

func (g *bombGuard) Read(p []byte) (int, error) {
	if g.unpacked.count > MaxSize && g.unpacked.count > MaxRatio*g.packed.count {
		return 0, fmt.Errorf("gzip data grows more than the limit of %d times", MaxRatio)
	}
	n, err := g.unpacked.Read(p)
	if err != nil && err != io.EOF { //nolint:errorlint // A Reader returns io.EOF itself.
		return n, fmt.Errorf("gzip data is damaged or cut short: %v", err) //nolint:errorlint // It must not pass for the text's own end.
	}
	return n, err
}
