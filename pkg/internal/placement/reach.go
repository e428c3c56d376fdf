package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// reach is the nodes from which a volume can be used. Nil stands for all of them.
type reach struct {
	// terms holds a selector that only lists values of labels, as nearly all do. Any other is in general.
	terms   [][]within
	general *nodeaffinity.LazyErrorNodeSelector
}

type within struct {
	*topology
	allowed []domain
}

func (s *State) reachOf(selector *corev1.NodeSelector) *reach {
	encoded, _ := selector.Marshal() // Generated code that cannot fail for these fields.
	known := s.reaches[string(encoded)]
	if known == nil {
		known = s.newReach(selector)
		s.reaches[string(encoded)] = known
	}
	return known
}

func (s *State) newReach(selector *corev1.NodeSelector) *reach {
	if _, err := nodeaffinity.NewNodeSelector(selector); err != nil || slices.ContainsFunc(selector.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return len(term.MatchFields) > 0 || len(term.MatchExpressions) == 0 ||
			slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Operator != corev1.NodeSelectorOpIn })
	}) {
		return &reach{general: nodeaffinity.NewLazyErrorNodeSelector(selector)}
	}
	r := &reach{terms: make([][]within, len(selector.NodeSelectorTerms))}
	for i, term := range selector.NodeSelectorTerms {
		for _, expression := range term.MatchExpressions {
			w := within{topology: s.topologyOf(expression.Key)}
			for _, value := range expression.Values {
				w.allowed = append(w.allowed, w.number(value))
			}
			r.terms[i] = append(r.terms[i], w)
		}
	}
	return r
}

func (r *reach) includes(node *Node) bool {
	if r == nil {
		return true
	}
	if r.general != nil {
		matches, _ := r.general.Match(node.Node)
		return matches
	}
	return slices.ContainsFunc(r.terms, func(term []within) bool {
		return !slices.ContainsFunc(term, func(w within) bool { return !slices.Contains(w.allowed, w.of(node)) })
	})
}
