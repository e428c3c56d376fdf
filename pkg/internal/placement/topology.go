package placement

// domain stands for one value of a node label.
type domain int32

const unlabelled domain = 0

// topology numbers the values of one node label, so that testing a node hashes no text.
type topology struct {
	key     string
	numbers map[string]domain
	byNode  []domain
}

func (s *State) topologyOf(key string) *topology {
	t := s.topologies[key]
	if t == nil {
		t = &topology{key: key, numbers: map[string]domain{}}
		for _, node := range s.originals() {
			t.byNode = append(t.byNode, t.lookUp(node))
		}
		s.topologies[key] = t
	}
	return t
}

func (t *topology) number(value string) domain {
	if t.numbers[value] == unlabelled {
		t.numbers[value] = domain(len(t.numbers) + 1) //nolint:gosec // There are far fewer values.
	}
	return t.numbers[value]
}

func (t *topology) lookUp(node *Node) domain {
	if value, labelled := node.Labels[t.key]; labelled {
		return t.number(value)
	}
	return unlabelled
}

func (t *topology) of(node *Node) domain {
	if node.index == noIndex {
		return t.lookUp(node)
	}
	return t.byNode[node.index]
}

// domains counts pods by the value of one node label.
type domains struct {
	*topology
	counts map[domain]int
}

func (t *topology) newDomains() domains { return domains{t, map[domain]int{}} }

func (d domains) count(node *Node, change int) {
	place := d.of(node)
	if place == unlabelled {
		return
	}
	if d.counts[place] += change; change < 0 && d.counts[place] == 0 {
		delete(d.counts, place)
	}
}

func (d domains) at(node *Node) int { return d.counts[d.of(node)] }
