package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// placeRefusal tests where the volumes are, which no other pod can change.
func (v *volumeNeeds) placeRefusal(node *Node) refusal {
	for _, affinity := range v.affinities {
		if !affinity.includes(node) {
			return volumeElsewhere
		}
	}
	for _, places := range v.unbound {
		if !slices.ContainsFunc(places, func(place *reach) bool { return place.includes(node) }) {
			return noVolumeToBind
		}
	}
	if len(v.zones) > 0 && hasZone(node) {
		for _, zone := range v.zones {
			value, labelled := node.Labels[zone.key]
			if !labelled {
				value = node.Labels[zoneKeys[zone.key]]
			}
			if !slices.Contains(zone.values, value) {
				return volumeInOtherZone
			}
		}
	}
	return accepted
}

func hasZone(node *Node) bool {
	for key := range zoneKeys {
		if _, labelled := node.Labels[key]; labelled {
			return true
		}
	}
	return false
}

func (s *State) withinAttachLimits(needs *volumeNeeds, node *Node) bool {
	for _, wanted := range needs.attachments {
		limit, limited := node.attachLimits[wanted.driver]
		if !limited {
			continue
		}
		var attached []attachment
		attach := func(attachments []attachment) {
			for _, a := range attachments {
				if a.driver == wanted.driver && (a.volume == "" || !slices.Contains(attached, a)) {
					attached = append(attached, a)
				}
			}
		}
		for _, resident := range node.pods {
			attach(s.volumesOf(resident).attachments)
		}
		before := len(attached)
		if attach(needs.attachments); len(attached) > before && len(attached) > limit {
			return false
		}
	}
	return true
}

// claimTaken reports whether another pod uses one of the pod's ReadWriteOncePod claims.
func (s *State) claimTaken(pod *Pod, needs *volumeNeeds) bool {
	if len(needs.exclusive) == 0 {
		return false
	}
	for other := range s.Matching(pod.Namespace, labels.Everything()) {
		if other.node != nil && slices.ContainsFunc(other.Spec.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil && slices.Contains(needs.exclusive, v.PersistentVolumeClaim.ClaimName)
		}) {
			return true
		}
	}
	return false
}
