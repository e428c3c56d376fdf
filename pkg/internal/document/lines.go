package document

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
)

// clientChatter matches what kubectl writes to standard error, which ends up in a dump through 2>&1.
var clientChatter = regexp.MustCompile(`^(Warning: |WARNING: |[IWE]\d{4} \d\d:\d\d:\d\d)`)

// segments reads a stream one "---" segment at a time, blanking the lines that belong to no document.
type segments struct {
	text *bufio.Reader
	// newlines counts the line ends handed out so far.
	newlines int
	pending  []byte
	midLine  bool
	// dropComments is set for JSON, which has none of its own.
	dropComments bool
	ended, eof   bool
	// sinceObject counts the bytes since the last whole object, to bound the memory that one can take.
	sinceObject int
}

// next moves to the first line with content of the next segment. It returns false at the end of the stream.
func (s *segments) next() (bool, error) {
	s.dropComments = true
	for !s.eof {
		s.ended = false
		for {
			piece, err := s.piece()
			if errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return false, err
			}
			if content := bytes.TrimSpace(piece); len(content) > 0 && content[0] != '%' {
				s.unread(piece)
				return true, nil
			}
		}
	}
	return false, nil
}

// looksLikeJSON tells JSON from YAML, which in flow style also starts with a bracket but does not quote its keys.
func (s *segments) looksLikeJSON() bool {
	s.pending = bytes.Clone(s.pending) // Peek may move the buffer that it points into.
	const window = 512
	ahead, _ := s.text.Peek(window)
	return jsonStart.Match(append(bytes.Clone(s.pending[:min(len(s.pending), window)]), ahead...))
}

var jsonStart = regexp.MustCompile(`^\s*(\[\s*)?(\{\s*("|$)|\[|\])`)

// piece returns the next line, or the next part of a very long one, and io.EOF at the end of the segment.
// It is valid until the next call.
func (s *segments) piece() ([]byte, error) {
	piece := s.pending
	s.pending = nil
	if len(piece) == 0 {
		var err error
		if piece, err = s.fetch(); err != nil {
			return nil, err
		}
	}
	if piece[len(piece)-1] == '\n' {
		s.newlines++
	}
	return piece, nil
}

func (s *segments) unread(piece []byte) {
	if s.pending = piece; len(piece) > 0 && piece[len(piece)-1] == '\n' {
		s.newlines--
	}
}

func (s *segments) fetch() ([]byte, error) {
	if s.ended {
		return nil, io.EOF
	}
	startsLine := !s.midLine
	piece, err := s.text.ReadSlice('\n')
	s.midLine = errors.Is(err, bufio.ErrBufferFull)
	if err != nil && !s.midLine && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if s.sinceObject += len(piece); s.sinceObject > MaxSize {
		return nil, errTooLarge
	}
	if len(piece) == 0 {
		s.ended, s.eof = true, true
		return nil, io.EOF
	}
	if !startsLine || s.midLine || piece[0] == ' ' && !s.dropComments {
		return piece, nil
	}
	// Files that were joined keep their byte-order marks.
	piece = bytes.TrimPrefix(piece, byteOrderMark)
	if rest, separates := cutSeparator(piece); separates {
		s.ended = true
		if len(rest) == 0 || rest[0] == '#' {
			s.newlines++
		} else {
			s.unread(append(bytes.Clone(rest), '\n'))
			s.newlines++
		}
		return nil, io.EOF
	}
	if len(piece) == 0 || s.dropComments && isComment(piece) || piece[0] != ' ' && clientChatter.Match(piece) {
		return []byte("\n"), nil
	}
	return piece, nil
}

func isComment(line []byte) bool {
	for _, c := range line {
		if c != ' ' && c != '\t' {
			return c == '#' || c == '/'
		}
	}
	return false
}

func cutSeparator(line []byte) (rest []byte, separates bool) {
	if !bytes.HasPrefix(line, []byte("---")) && !bytes.HasPrefix(line, []byte("...")) {
		return nil, false
	}
	rest = line[len("---"):]
	return bytes.TrimSpace(rest), len(rest) == 0 || bytes.ContainsAny(rest[:1], " \t\r\n")
}

// Read yields the current segment.
func (s *segments) Read(p []byte) (int, error) {
	n := 0
	for n < len(p) {
		if s.ended && n > 0 {
			break
		}
		if s.ended {
			return 0, io.EOF
		}
		piece, err := s.piece()
		if errors.Is(err, io.EOF) && n > 0 {
			break
		} else if err != nil {
			return n, err
		}
		copied := copy(p[n:], piece)
		s.unread(piece[copied:])
		n += copied
	}
	return n, nil
}
