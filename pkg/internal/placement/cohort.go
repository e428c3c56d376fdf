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

// cohortKey goes by address, since a snapshot shares equal labels. Two cohorts of equal labels do no harm.
type cohortKey struct {
	namespace string
	labels    unsafe.Pointer
}

func keyOfCohort(pod *cluster.Pod) cohortKey {
	return cohortKey{pod.Namespace, reflect.ValueOf(pod.Labels).UnsafePointer()}
}

// labelsOf yields the keys under which a pod's cohort is filed: its namespace, and each label.
func labelsOf(pod *cluster.Pod) iter.Seq[cluster.Label] {
	return func(yield func(cluster.Label) bool) {
		if !yield(cluster.Label{Namespace: pod.Namespace}) {
			return
		}
		for key, value := range pod.Labels {
			if !yield(cluster.Label{Namespace: pod.Namespace, Key: key, Value: value}) {
				return
			}
		}
	}
}

func (s *State) join(pod *Pod) {
	key := keyOfCohort(pod.Pod)
	if pod.cohort = s.cohorts[key]; pod.cohort == nil {
		pod.cohort = &cohort{labels: pod.Labels}
		s.cohorts[key] = pod.cohort
		for label := range labelsOf(pod.Pod) {
			s.byLabel[label] = append(s.byLabel[label], pod.cohort)
		}
	}
	pod.cohort.pods = append(pod.cohort.pods, pod)
}

// leave takes back the last join.
func (s *State) leave(pod *Pod) {
	if pod.cohort.pods = withoutLast(pod.cohort.pods); len(pod.cohort.pods) > 0 {
		return
	}
	delete(s.cohorts, keyOfCohort(pod.Pod))
	for label := range labelsOf(pod.Pod) {
		dropLast(s.byLabel, label)
	}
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
	anchored := false
	for anchor := range cluster.Anchors(namespace, selector) {
		if filed := s.byLabel[anchor]; !anchored || len(filed) < len(fewest) {
			fewest, anchored = filed, true
		}
	}
	if !anchored {
		return s.byLabel[cluster.Label{Namespace: namespace}], len(requirements) == 0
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
