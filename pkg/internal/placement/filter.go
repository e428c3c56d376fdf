package placement

import (
	"fmt"
	"slices"
	"strings"
)

// refusal is why a node cannot take a pod.
type refusal int

const (
	accepted refusal = iota
	unschedulable
	tainted
	notSelected
	portInUse
	noRoom
	claimInUse
	tooManyVolumes
	volumeElsewhere
	noVolumeToBind
	volumeInOtherZone
	noSpreadLabel
	tooSkewed
	noAffinity
	ownAntiAffinity
	othersAntiAffinity
	refusalCount
)

// phrases are the ones that a Pending pod's events will show, so that the two can be compared.
var phrases = [refusalCount]string{
	unschedulable:      "node(s) were unschedulable",
	tainted:            "node(s) had untolerated taint(s)",
	notSelected:        "node(s) didn't match Pod's node affinity/selector",
	portInUse:          "node(s) didn't have free ports for the requested pod ports",
	claimInUse:         "node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod",
	tooManyVolumes:     "node(s) exceed max volume count",
	volumeElsewhere:    "node(s) didn't match PersistentVolume's node affinity",
	noVolumeToBind:     "node(s) didn't find available persistent volumes to bind",
	volumeInOtherZone:  "node(s) had no available volume zone",
	noSpreadLabel:      "node(s) didn't match pod topology spread constraints (missing required label)",
	tooSkewed:          "node(s) didn't match pod topology spread constraints",
	noAffinity:         "node(s) didn't match pod affinity rules",
	ownAntiAffinity:    "node(s) didn't match pod anti-affinity rules",
	othersAntiAffinity: "node(s) didn't satisfy existing pods anti-affinity rules",
}

// dependsOnPods reports whether the refusal could be otherwise with other pods placed elsewhere.
func (r refusal) dependsOnPods() bool {
	return r == noAffinity || r.yieldsToPreemption()
}

func (r refusal) yieldsToPreemption() bool {
	return slices.Contains([]refusal{portInUse, noRoom, claimInUse, tooManyVolumes, tooSkewed, ownAntiAffinity, othersAntiAffinity}, r)
}

// filter tests nodes for one pod. What needs the whole cluster is counted once, when it is made.
type filter struct {
	state      *State
	pod        *Pod
	admitter   *admitter
	volumes    *volumeNeeds
	claimTaken bool
	spread     []spreadView
	affinity   affinityView
}

func (s *State) newFilter(pod *Pod) *filter {
	volumes := s.volumesOf(pod)
	return &filter{
		state: s, pod: pod, admitter: s.admitterOf(pod), volumes: volumes,
		claimTaken: s.claimTaken(pod, volumes), spread: s.viewSpread(pod), affinity: s.viewAffinity(pod),
	}
}

// test returns the first refusal, in the order in which the scheduler looks.
func (f *filter) test(node *Node) refusal {
	switch fit := f.admitter.fit(node); {
	case (node.cordoned || node.unschedulable) && !f.admitter.toleratesCordon:
		return unschedulable
	case fit&untolerated != 0:
		return tainted
	case fit&unselected != 0:
		return notSelected
	case !node.hasFreePorts(f.pod.shape.hostPorts):
		return portInUse
	case !node.hasRoomFor(f.pod.shape.requests):
		return noRoom
	case f.claimTaken:
		return claimInUse
	case !f.state.withinAttachLimits(f.volumes, node):
		return tooManyVolumes
	}
	if refused := f.volumes.placeRefusal(node); refused != accepted {
		return refused
	}
	if refused := spreadRefusal(f.spread, node); refused != accepted {
		return refused
	}
	return f.affinity.refusal(node)
}

// tally counts the refusals of one pod.
type tally struct {
	refusals  [refusalCount]int
	lacking   amounts
	contested bool
}

func (t *tally) add(refused refusal, f *filter, node *Node) {
	t.refusals[refused]++
	t.contested = t.contested || refused.dependsOnPods() && f.volumes.placeRefusal(node) == accepted
	if refused == noRoom {
		for _, r := range f.pod.shape.requests {
			if node.lacks(r) {
				t.lacking.add(r.resource, 1)
			}
		}
	}
}

func (s *State) explain(t *tally) string {
	var parts []string
	for refused, count := range t.refusals {
		if count > 0 && phrases[refused] != "" {
			parts = append(parts, fmt.Sprintf("%d %s", count, phrases[refused]))
		}
	}
	for resource, count := range t.lacking {
		if count > 0 && resource == podSlots {
			parts = append(parts, fmt.Sprintf("%d Too many pods", count))
		} else if count > 0 {
			parts = append(parts, fmt.Sprintf("%d Insufficient %s", count, s.resources.names[resource]))
		}
	}
	slices.Sort(parts)
	return s.noneAvailable(strings.Join(parts, ", "))
}

func (s *State) noneAvailable(because string) string {
	return fmt.Sprintf("0/%d nodes are available: %s", len(s.nodes), because)
}
