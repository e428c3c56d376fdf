package cluster

import (
	"iter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
)

// Label is one label in one namespace: the key by which pods and selectors find each other without a scan.
type Label struct{ Namespace, Key, Value string }

// Selector converts a label selector. One that is missing or invalid selects nothing, as in the API server.
func Selector(selector *metav1.LabelSelector) labels.Selector {
	converted, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return labels.Nothing()
	}
	return converted
}

// Anchors yields each label that every match of the selector must carry.
func Anchors(namespace string, selector labels.Selector) iter.Seq[Label] {
	return func(yield func(Label) bool) {
		requirements, _ := selector.Requirements()
		for i := range requirements {
			requirement := &requirements[i]
			operator := requirement.Operator()
			if operator != selection.Equals && operator != selection.DoubleEquals && operator != selection.In {
				continue
			}
			if values := requirement.ValuesUnsorted(); len(values) == 1 && !yield(Label{namespace, requirement.Key(), values[0]}) {
				return
			}
		}
	}
}

// SelectorIndex finds the selectors that match a pod. The zero value is empty.
type SelectorIndex[T any] struct {
	entries map[Label][]selectorEntry[T]
}

type selectorEntry[T any] struct {
	selector labels.Selector
	value    T
}

// Add files a value under the least crowded label that its selector requires.
func (x *SelectorIndex[T]) Add(namespace string, selector labels.Selector, value T) {
	if x.entries == nil {
		x.entries = map[Label][]selectorEntry[T]{}
	}
	best := Label{Namespace: namespace}
	for anchor := range Anchors(namespace, selector) {
		if best.Key == "" || len(x.entries[anchor]) < len(x.entries[best]) {
			best = anchor
		}
	}
	x.entries[best] = append(x.entries[best], selectorEntry[T]{selector, value})
}

// Matching returns the values whose selectors match the labels, in no fixed order.
func (x *SelectorIndex[T]) Matching(namespace string, set labels.Set) []T {
	if len(x.entries) == 0 {
		return nil
	}
	var found []T
	collect := func(anchor Label) {
		for _, entry := range x.entries[anchor] {
			if entry.selector.Matches(set) {
				found = append(found, entry.value)
			}
		}
	}
	collect(Label{Namespace: namespace})
	for key, value := range set {
		collect(Label{namespace, key, value})
	}
	return found
}
