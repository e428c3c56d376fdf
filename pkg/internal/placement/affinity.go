package placement

import (
	"iter"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// term is a pod affinity term, with its namespaces resolved.
type term struct {
	namespaces []string
	selector   labels.Selector
	topology   *topology
}

func (s *State) newTerm(ownNamespace string, spec corev1.PodAffinityTerm) term {
	namespaces := slices.Clone(spec.Namespaces)
	if spec.NamespaceSelector != nil {
		selector := cluster.Selector(spec.NamespaceSelector)
		for _, namespace := range s.snapshot.Namespaces.All() {
			if selector.Matches(labels.Set(namespace.Labels)) {
				namespaces = append(namespaces, namespace.Name)
			}
		}
	} else if len(namespaces) == 0 {
		namespaces = []string{ownNamespace}
	}
	slices.Sort(namespaces)
	return term{slices.Compact(namespaces), cluster.Selector(spec.LabelSelector), s.topologyOf(spec.TopologyKey)}
}

func (t term) matches(pod *Pod) bool {
	_, inNamespace := slices.BinarySearch(t.namespaces, pod.Namespace)
	return inNamespace && t.selector.Matches(pod.Labels)
}

// residents yields the pods on nodes that the term matches.
func (s *State) residents(t term) iter.Seq[*Pod] {
	return func(yield func(*Pod) bool) {
		for _, namespace := range t.namespaces {
			for pod := range s.Matching(namespace, t.selector) {
				if pod.node != nil && !yield(pod) {
					return
				}
			}
		}
	}
}

func (s *State) countResidents(t term) domains {
	found := t.topology.newDomains()
	for pod := range s.residents(t) {
		found.count(pod.node, 1)
	}
	return found
}

func anyOccupied(all []domains, node *Node) bool {
	return slices.ContainsFunc(all, func(d domains) bool { return d.at(node) > 0 })
}

// repeller is a required anti-affinity term, and where the pods that carry it are.
type repeller struct {
	term term
	domains
}

type repellers struct {
	byID  map[string]*repeller
	index cluster.SelectorIndex[*repeller]
}

func (r *repellers) intern(t term) *repeller {
	id := strings.Join(t.namespaces, ",") + "\n" + t.topology.key + "\n" + t.selector.String()
	if t.selector.Empty() {
		id += "\nall" // It prints like a selector that matches nothing.
	}
	known := r.byID[id]
	if known == nil {
		known = &repeller{t, t.topology.newDomains()}
		r.byID[id] = known
		for _, namespace := range t.namespaces {
			r.index.Add(namespace, t.selector, known)
		}
	}
	return known
}

// affinityView is what the other pods mean for one that is being placed.
type affinityView struct {
	wanted []domains
	// first is set for a pod that wants only its own sort, of which none runs: it may start anywhere.
	first               bool
	avoided, repelledBy []domains
}

func (s *State) viewAffinity(pod *Pod) affinityView {
	var view affinityView
	for _, own := range pod.shape.repels {
		view.avoided = append(view.avoided, s.countResidents(own.term))
	}
	for _, other := range s.repellersOf(pod) {
		view.repelledBy = append(view.repelledBy, other.domains)
	}
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.PodAffinity == nil || len(affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) == 0 {
		return view
	}
	var terms []term
	for _, spec := range affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution {
		terms, view.wanted = append(terms, s.newTerm(pod.Namespace, spec)), append(view.wanted, s.topologyOf(spec.TopologyKey).newDomains())
	}
	// Only a pod that matches every term at once counts for any of them.
	matchesAll := func(other *Pod) bool {
		return !slices.ContainsFunc(terms, func(t term) bool { return !t.matches(other) })
	}
	for other := range s.residents(terms[0]) {
		if matchesAll(other) {
			for _, wanted := range view.wanted {
				wanted.count(other.node, 1)
			}
		}
	}
	view.first = matchesAll(pod) && !slices.ContainsFunc(view.wanted, func(d domains) bool { return len(d.counts) > 0 })
	return view
}

func (v *affinityView) refusal(node *Node) refusal {
	for _, wanted := range v.wanted {
		if wanted.of(node) == unlabelled || !v.first && wanted.at(node) == 0 {
			return noAffinity
		}
	}
	switch {
	case anyOccupied(v.avoided, node):
		return ownAntiAffinity
	case anyOccupied(v.repelledBy, node):
		return othersAntiAffinity
	default:
		return accepted
	}
}
