package document

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

func (w *walker) walkJSON() error {
	decoder := jsontext.NewDecoder(w.input, lenient)
	w.line = func() int { return w.input.newlines + 1 - bytes.Count(decoder.UnreadBuffer(), []byte("\n")) }
	for {
		var err error
		if decoder.PeekKind() != 0 {
			err = w.document(decoder)
		} else if _, err = decoder.ReadToken(); err == io.EOF { //nolint:errorlint // A wrapped one is an unexpected end.
			return nil
		}
		if err != nil {
			return w.placeJSONError(decoder, err)
		}
	}
}

// placeJSONError works out the line from how far the decoder has read ahead.
func (w *walker) placeJSONError(decoder *jsontext.Decoder, err error) error {
	unread := decoder.UnreadBuffer()
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		unread = unread[min(max(syntax.ByteOffset-decoder.InputOffset(), 0), int64(len(unread))):]
		if errors.Is(err, io.ErrUnexpectedEOF) {
			err = errors.New("the JSON is cut short")
		} else {
			err = fmt.Errorf("invalid JSON at byte %d: %w", syntax.ByteOffset, syntax.Err)
		}
	} else if errors.Is(err, errTooLarge) {
		err = fmt.Errorf("an object is %w", errTooLarge)
	}
	return atLine(w.input.newlines+1-bytes.Count(unread, []byte("\n")), err)
}

// document reads one top-level value: an object, a list whose items are streamed, or a bare array of objects.
func (w *walker) document(decoder *jsontext.Decoder) error {
	defer func() { w.list, w.untyped, w.streamed, w.input.sinceObject = Object{}, nil, false, 0 }()
	w.documents++
	if decoder.PeekKind() == '[' {
		w.list.Kind = "List"
		return w.items(decoder)
	}
	if start, err := decoder.ReadToken(); err != nil {
		return err
	} else if start.Kind() != '{' {
		return errors.New("not a Kubernetes object: expected a mapping with apiVersion and kind")
	}
	rest := []byte("{")
	for decoder.PeekKind() != '}' {
		name, err := decoder.ReadToken()
		if err != nil {
			return err
		}
		member := name.String()
		if member == "items" && decoder.PeekKind() == '[' && (w.list.Kind == "" || strings.HasSuffix(w.list.Kind, "List")) {
			if err := w.items(decoder); err != nil {
				return err
			}
			continue
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		w.list.note(member, value)
		w.streamed = w.streamed || member == "items" && value.Kind() == 'n' && strings.HasSuffix(w.list.Kind, "List")
		if len(rest) > 1 {
			rest = append(rest, ',')
		}
		rest, _ = jsontext.AppendQuote(rest, member)
		rest = append(append(rest, ':'), value...)
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	rest = append(rest, '}')
	w.list.JSON = rest
	return w.finishDocument()
}

func (w *walker) items(decoder *jsontext.Decoder) error {
	w.streamed = true
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		value, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		if err := w.item(value); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (w *walker) finishDocument() error {
	itemKind, isList := strings.CutSuffix(w.list.Kind, "List")
	var fields struct {
		Metadata struct {
			Name     string `json:"name"`
			Continue string `json:"continue"`
		} `json:"metadata"`
	}
	if isList {
		_ = Unmarshal(w.list.JSON, &fields) // Malformed metadata is for whoever decodes the object to report.
	}
	switch {
	case w.streamed && !isList:
		return errors.New("a list has items but no kind: the file is cut short, or is not from kubectl")
	case !isList || !w.streamed && fields.Metadata.Name != "":
		return w.visit(w.list)
	case fields.Metadata.Continue != "":
		return errors.New("the list is only one page of a longer one")
	}
	if itemKind != "" && w.visitor.TypedList != nil {
		w.visitor.TypedList(Object{APIVersion: w.list.APIVersion, Kind: itemKind}.GroupVersionKind())
	}
	for _, data := range w.untyped {
		if err := w.visit(Object{APIVersion: w.list.APIVersion, Kind: itemKind, JSON: data}); err != nil {
			return err
		}
	}
	return nil
}
