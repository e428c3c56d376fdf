package document

// Pruning says what to do with the members of a JSON object, or of each item of an array of objects. A member that
// is nil is left out, and one that is not listed is kept.
type Pruning map[string]Pruner

// Pruner is a Pruning or a KeepIf.
type Pruner interface {
	// prune appends what is kept of the value with which data starts, which may be nothing.
	prune(out, data []byte) (kept, rest []byte)
}

// KeepIf keeps a value whole, or leaves it out. Of an array, it decides on each item.
type KeepIf func(value []byte) bool

// Apply appends what is kept of valid JSON. It reads the input once, and decodes nothing.
func (p Pruning) Apply(out, data []byte) []byte {
	out, _ = p.prune(out, skipSpace(data))
	return out
}

func (keep KeepIf) prune(out, data []byte) (kept, rest []byte) {
	value, rest := cutValue(data)
	if keep(value) {
		out = append(out, value...)
	}
	return out, rest
}

func keepAll(out, data []byte) (kept, rest []byte) {
	value, rest := cutValue(data)
	return append(out, value...), rest
}

func (p Pruning) prune(out, data []byte) (kept, rest []byte) {
	if len(data) == 0 || data[0] != '{' {
		return keepAll(out, data)
	}
	return pruneEach(out, data, '}', func(out, data []byte) (kept, rest []byte) {
		name, rest := cutValue(data)
		if rest = skipSpace(rest); len(name) < len(`""`) || len(rest) < len(":0") {
			return out, nil
		}
		data, start := skipSpace(rest[1:]), len(out)
		out = append(append(out, name...), ':')
		named := len(out)
		switch inner, listed := p[string(name[1:len(name)-1])]; {
		case !listed || len(data) == 0:
			out, rest = keepAll(out, data)
		case inner == nil:
			_, rest = cutValue(data)
		case data[0] == '[':
			out, rest = pruneEach(out, data, ']', inner.prune)
		default:
			out, rest = inner.prune(out, data)
		}
		if len(out) == named {
			out = out[:start]
		}
		return out, rest
	})
}

// pruneEach goes through the members or items that follow an opening bracket.
func pruneEach(out, data []byte, closing byte, prune func(out, data []byte) (kept, rest []byte)) (kept, rest []byte) {
	out, rest = append(out, data[0]), skipSpace(data[1:])
	first := len(out)
	for more := len(rest) > 0 && rest[0] != closing; more; {
		before := len(out)
		if out, rest = prune(out, rest); len(out) > before {
			out = append(out, ',')
		}
		rest = skipSpace(rest)
		if more = len(rest) > 0 && rest[0] == ','; more {
			rest = skipSpace(rest[1:])
		}
	}
	if len(out) > first {
		out = out[:len(out)-1]
	}
	return append(out, closing), rest[min(1, len(rest)):]
}
