package source

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

// item is one member of a list, as the server encoded it. It is valid until the visitor returns.
type item struct {
	data     []byte
	protobuf bool
}

func (i item) decode(into runtime.Object) error {
	if !i.protobuf {
		return document.Unmarshal(i.data, into)
	} else if message, can := into.(interface{ Unmarshal([]byte) error }); can {
		return message.Unmarshal(i.data)
	}
	return errNotList
}

// list visits every item, in pages unless pageSize is 0. After a failure it can visit an item again.
func (c *client) list(ctx context.Context, request call, pageSize int64, visit func(item) error) error {
	first := url.Values{}
	for name, values := range request.query {
		first[name] = values
	}
	if pageSize > 0 {
		first.Set("limit", strconv.FormatInt(pageSize, 10))
	}
	request.query = first
	for restarts := 0; ; {
		var meta metav1.ListMeta
		err := c.get(ctx, request, func(body io.Reader) (err error) {
			meta, err = readList(body, visit)
			return err
		})
		token := request.query.Get("continue")
		switch {
		case token != "" && (apierrors.IsResourceExpired(err) || apierrors.IsGone(err)) && restarts < maxAttempts-1:
			restarts++
			request.query.Del("continue")
		case err != nil || meta.Continue == "":
			return err
		case meta.Continue == token:
			return errors.New("the server sent the same page twice")
		default:
			request.query.Set("continue", meta.Continue)
		}
	}
}

var protobufMagic = []byte("k8s\x00")

// readList decodes a list as it arrives, holding one item at a time.
func readList(body io.Reader, visit func(item) error) (metav1.ListMeta, error) {
	const bufferSize = 64 << 10
	buffered := bufio.NewReaderSize(body, bufferSize)
	read := readJSONList
	if start, err := buffered.Peek(len(protobufMagic)); err != nil {
		return metav1.ListMeta{}, cutShort(err)
	} else if bytes.Equal(start, protobufMagic) {
		read = readProtobufList
	}
	meta, err := read(buffered, visit)
	return meta, cutShort(err)
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the reply was cut short")
	}
	return err
}

var errNotList = errors.New("the reply is not a Kubernetes list")

func readJSONList(body *bufio.Reader, visit func(item) error) (metav1.ListMeta, error) {
	var meta metav1.ListMeta
	decoder := jsontext.NewDecoder(body, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if start, err := decoder.ReadToken(); err != nil || start.Kind() != '{' {
		return meta, errNotList
	}
	hasItems := false
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil {
			return meta, err
		}
		member := name.String()
		hasItems = hasItems || member == "items"
		if member == "items" && decoder.PeekKind() == '[' {
			err = readJSONItems(decoder, visit)
		} else if value, readErr := decoder.ReadValue(); readErr != nil {
			err = readErr
		} else if member == "metadata" {
			err = document.Unmarshal(value, &meta)
		}
		if err != nil {
			return meta, err
		}
	}
	if !hasItems {
		return meta, errNotList
	}
	return meta, nil
}

func readJSONItems(decoder *jsontext.Decoder, visit func(item) error) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := visit(item{data: value}); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

// Field numbers of the runtime.Unknown envelope, and of every list type inside it.
const (
	envelopePayload = 2
	listMetadata    = 1
	listItems       = 2
)

func readProtobufList(body *bufio.Reader, visit func(item) error) (metav1.ListMeta, error) {
	var meta metav1.ListMeta
	_, _ = body.Discard(len(protobufMagic))
	fields := &fieldReader{body: body}
	number, size, err := fields.header()
	for ; err == nil && number != envelopePayload; number, size, err = fields.header() {
		if _, err := fields.value(size); err != nil {
			return meta, err
		}
	}
	if err != nil {
		return meta, err
	}
	for end := fields.offset + size; fields.offset < end; {
		number, size, err := fields.header()
		if err != nil {
			return meta, err
		}
		value, err := fields.value(size)
		if err == nil && number == listMetadata {
			err = meta.Unmarshal(value)
		} else if err == nil && number == listItems {
			err = visit(item{data: value, protobuf: true})
		}
		if err != nil {
			return meta, err
		}
	}
	_, _ = io.Copy(io.Discard, body) // Only a reply that is read to its end frees the connection for reuse.
	return meta, nil
}

// fieldReader reads length-delimited protobuf fields, the only sort that an envelope or a list has.
type fieldReader struct {
	body   *bufio.Reader
	offset uint64
	buffer []byte
}

func (r *fieldReader) ReadByte() (byte, error) {
	r.offset++
	return r.body.ReadByte()
}

func (r *fieldReader) header() (number, size uint64, err error) {
	const wireTypeBits, lengthDelimited = 3, 2
	tag, err := binary.ReadUvarint(r)
	if err != nil {
		return 0, 0, err
	}
	if tag&(1<<wireTypeBits-1) != lengthDelimited {
		return 0, 0, errNotList
	}
	size, err = binary.ReadUvarint(r)
	return tag >> wireTypeBits, size, err
}

func (r *fieldReader) value(size uint64) ([]byte, error) {
	if size > document.MaxSize {
		return nil, fmt.Errorf("an object in the reply is larger than the limit of %d MiB", document.MaxSize>>20)
	}
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	r.offset += size
	_, err := io.ReadFull(r.body, r.buffer)
	return r.buffer, err
}
