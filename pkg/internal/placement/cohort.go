package placement

import (
	"iter"
	"reflect"
	"slices"
	"unsafe"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// cohort holds the pods of one namespace that have the same labels. A selector is matched once for all of them.
type cohort struct {
	labels labels.Set
	pods   []*Pod

	// The rest is filled on first use.
	selected bool
	budgets  []*cluster.Budget
	services []*cluster.Service
	// repellers are those that match, of the first repellersSeen.
	repellers     []*repeller
	repellersSeen int
}

// namespace files its cohorts.
type namespace struct {
	cohorts []*cohort
	// byAddress relies on a snapshot sharing equal labels. Two cohorts of equal labels would do no harm.
	byAddress map[unsafe.Pointer]*cohort
	// byLabel has only the keys that some selector has asked for.
	byLabel map[string]map[string][]*cohort
}

func (s *State) namespace(name string) *namespace {
	n := s.namespaces[name]
	if n == nil {
		n = &namespace{byAddress: map[unsafe.Pointer]*cohort{}, byLabel: map[string]map[string][]*cohort{}}
		s.namespaces[name] = n
	}
	return n
}

func addressOf(set labels.Set) unsafe.Pointer { return reflect.ValueOf(set).UnsafePointer() }

func (n *namespace) join(pod *Pod) {
	if pod.cohort = n.byAddress[addressOf(pod.Labels)]; pod.cohort == nil {
		pod.cohort = &cohort{labels: pod.Labels}
		n.cohorts, n.byAddress[addressOf(pod.Labels)] = append(n.cohorts, pod.cohort), pod.cohort
		for key, byValue := range n.byLabel {
			pod.cohort.file(key, byValue)
		}
	}
	pod.cohort.pods = append(pod.cohort.pods, pod)
}

func (c *cohort) file(key string, byValue map[string][]*cohort) {
	if value, labelled := c.labels[key]; labelled {
		byValue[value] = append(byValue[value], c)
	}
}

// leave takes back the last join.
func (n *namespace) leave(pod *Pod) {
	if pod.cohort.pods = withoutLast(pod.cohort.pods); len(pod.cohort.pods) > 0 {
		return
	}
	n.cohorts = withoutLast(n.cohorts)
	delete(n.byAddress, addressOf(pod.Labels))
	for key, byValue := range n.byLabel {
		if value, labelled := pod.Labels[key]; labelled {
			dropLast(byValue, value)
		}
	}
}

func (n *namespace) labelled(key, value string) []*cohort {
	byValue := n.byLabel[key]
	if byValue == nil {
		byValue = map[string][]*cohort{}
		for _, c := range n.cohorts {
			c.file(key, byValue)
		}
		n.byLabel[key] = byValue
	}
	return byValue[value]
}

func withoutLast[T any](items []T) []T { return slices.Delete(items, len(items)-1, len(items)) }

func dropLast[K comparable, T any](index map[K][]T, key K) {
	if items := index[key]; len(items) > 1 {
		index[key] = withoutLast(items)
	} else {
		delete(index, key)
	}
}

// Matching yields the pods of a namespace that a selector matches, with a node or without.
func (s *State) Matching(namespace string, selector labels.Selector) iter.Seq[*Pod] {
	return func(yield func(*Pod) bool) {
		candidates, exact := s.candidates(namespace, selector)
		for _, candidate := range candidates {
			if !exact && !selector.Matches(candidate.labels) {
				continue
			}
			for _, pod := range candidate.pods {
				if !pod.gone && !yield(pod) {
					return
				}
			}
		}
	}
}

// candidates takes in every match of the selector. If exact, it takes in nothing else.
func (s *State) candidates(namespace string, selector labels.Selector) (fewest []*cohort, exact bool) {
	requirements, selectable := selector.Requirements()
	if !selectable {
		return nil, true
	}
	n, anchored := s.namespace(namespace), false
	for anchor := range cluster.Anchors(namespace, selector) {
		if filed := n.labelled(anchor.Key, anchor.Value); !anchored || len(filed) < len(fewest) {
			fewest, anchored = filed, true
		}
	}
	if !anchored {
		return n.cohorts, len(requirements) == 0
	}
	return fewest, len(requirements) == 1
}

func (s *State) selected(pod *Pod) *cohort {
	c := pod.cohort
	if !c.selected {
		c.selected, c.budgets, c.services = true, s.snapshot.BudgetsOf(pod.Pod), s.snapshot.ServicesOf(pod.Pod)
	}
	return c
}

// BudgetsOf is the Snapshot's, remembered. The result must not be changed.
func (s *State) BudgetsOf(pod *Pod) []*cluster.Budget { return s.selected(pod).budgets }

// ServicesOf is the Snapshot's, remembered. The result must not be changed.
func (s *State) ServicesOf(pod *Pod) []*cluster.Service { return s.selected(pod).services }

func (s *State) repellersOf(pod *Pod) []*repeller {
	c := pod.cohort
	if c.repellersSeen < len(s.repellers.byID) {
		c.repellersSeen, c.repellers = len(s.repellers.byID), s.repellers.index.Matching(pod.Namespace, pod.Labels)
	}
	return c.repellers
}
