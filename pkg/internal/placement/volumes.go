package placement

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

// volumeNeeds is what a pod's claims demand of a node.
type volumeNeeds struct {
	// problem rules out every node. doubt says why the answer cannot be relied on.
	problem, doubt string
	affinities     []*reach
	// zones holds, for each zone or region label of a volume, the values that it allows.
	zones []zoneLabel
	// unbound holds, for each claim without a volume, where it could get one.
	unbound     [][]*reach
	attachments []attachment
	// exclusive names the claims that only one pod may use.
	exclusive []string
}

type zoneLabel struct {
	key    string
	values []string
}

// attachment is a volume that counts against a CSI driver's limit. One that is yet to be made has no volume name.
type attachment struct{ driver, volume string }

var noVolumes = &volumeNeeds{}

const noProvisioner = "kubernetes.io/no-provisioner"

func (s *State) volumesOf(pod *Pod) *volumeNeeds {
	if pod.shape.volumes != nil {
		return pod.shape.volumes
	}
	if !slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil }) {
		pod.shape.volumes = noVolumes
		return noVolumes
	}
	needs := &volumeNeeds{}
	for _, volume := range pod.Spec.Volumes {
		switch {
		case volume.PersistentVolumeClaim == nil && volume.Ephemeral == nil:
		case !s.snapshot.Has(cluster.Claims, cluster.Volumes):
			needs.doubt = "its claims or volumes could not be read"
		case volume.PersistentVolumeClaim != nil:
			s.addClaim(needs, pod.Namespace, volume.PersistentVolumeClaim.ClaimName)
		case volume.Ephemeral.VolumeClaimTemplate != nil:
			s.addUnbound(needs, &volume.Ephemeral.VolumeClaimTemplate.Spec)
		}
	}
	pod.shape.volumes = needs
	return needs
}

func (s *State) addClaim(needs *volumeNeeds, namespace, name string) {
	claim := s.snapshot.Claims.Get(namespace, name)
	if claim == nil {
		needs.problem = fmt.Sprintf("persistentvolumeclaim %q not found", name)
		return
	}
	if slices.Contains(claim.Spec.AccessModes, corev1.ReadWriteOncePod) {
		needs.exclusive = append(needs.exclusive, name)
	}
	volume := s.snapshot.Volumes.Get("", claim.Spec.VolumeName)
	switch {
	case claim.DeletionTimestamp != nil:
		needs.problem = fmt.Sprintf("persistentvolumeclaim %q is being deleted", name)
	case claim.Spec.VolumeName == "":
		s.addUnbound(needs, &claim.Spec)
	case volume == nil:
		needs.problem = fmt.Sprintf("persistentvolumeclaim %q bound to non-existent persistentvolume %q", name, claim.Spec.VolumeName)
	}
	if volume != nil {
		s.addVolume(needs, volume)
	}
}

// zoneKeys maps each label that ties a volume to a place to its current name.
var zoneKeys = map[string]string{
	corev1.LabelTopologyZone:            corev1.LabelTopologyZone,
	corev1.LabelTopologyRegion:          corev1.LabelTopologyRegion,
	corev1.LabelFailureDomainBetaZone:   corev1.LabelTopologyZone,
	corev1.LabelFailureDomainBetaRegion: corev1.LabelTopologyRegion,
}

func (s *State) addVolume(v *volumeNeeds, volume *corev1.PersistentVolume) {
	if affinity := s.affinityOf(volume); affinity != nil {
		v.affinities = append(v.affinities, affinity)
	}
	for key := range zoneKeys {
		if value, labelled := volume.Labels[key]; labelled {
			v.zones = append(v.zones, zoneLabel{key, strings.Split(value, "__")})
		}
	}
	if driver := DriverOf(volume); driver != "" {
		v.attachments = append(v.attachments, attachment{driver, volume.Name})
	}
}

func (s *State) affinityOf(volume *corev1.PersistentVolume) *reach {
	if volume.Spec.NodeAffinity == nil || volume.Spec.NodeAffinity.Required == nil {
		return nil
	}
	return s.reachOf(volume.Spec.NodeAffinity.Required)
}

// DriverOf returns the CSI driver that attaches a volume. The names for in-tree disks are those of
// k8s.io/csi-translation-lib.
func DriverOf(volume *corev1.PersistentVolume) string {
	switch source := volume.Spec; {
	case source.CSI != nil:
		return source.CSI.Driver
	case source.AWSElasticBlockStore != nil:
		return "ebs.csi.aws.com"
	case source.GCEPersistentDisk != nil:
		return "pd.csi.storage.gke.io"
	case source.AzureDisk != nil:
		return "disk.csi.azure.com"
	case source.Cinder != nil:
		return "cinder.csi.openstack.org"
	default:
		return ""
	}
}

func (s *State) addUnbound(needs *volumeNeeds, claim *corev1.PersistentVolumeClaimSpec) {
	if !s.snapshot.Has(cluster.StorageClasses) {
		needs.doubt = "it needs a new volume, and the storage classes could not be read"
		return
	}
	className := ptr.Deref(claim.StorageClassName, "")
	if claim.StorageClassName == nil {
		className = s.defaultClass()
	}
	if class := s.snapshot.StorageClasses.Get("", className); class != nil && class.Provisioner != noProvisioner {
		needs.attachments = append(needs.attachments, attachment{driver: class.Provisioner})
		if len(class.AllowedTopologies) > 0 {
			needs.unbound = append(needs.unbound, []*reach{s.topologiesOf(class)})
		}
		return
	}
	var places []*reach
	for _, volume := range s.snapshot.Volumes.All() {
		if canBind(volume, claim, className) {
			places = append(places, s.affinityOf(volume))
			needs.doubt = "it needs one of the free PersistentVolumes, and which claim gets which is not simulated"
		}
	}
	needs.unbound = append(needs.unbound, places)
}

func (s *State) defaultClass() string {
	var newest *storagev1.StorageClass
	for _, class := range s.snapshot.StorageClasses.All() {
		if class.Annotations["storageclass.kubernetes.io/is-default-class"] == "true" &&
			(newest == nil || newest.CreationTimestamp.Before(&class.CreationTimestamp)) {
			newest = class
		}
	}
	if newest == nil {
		return ""
	}
	return newest.Name
}

func (s *State) topologiesOf(class *storagev1.StorageClass) *reach {
	selector := &corev1.NodeSelector{}
	for _, topology := range class.AllowedTopologies {
		var term corev1.NodeSelectorTerm
		for _, label := range topology.MatchLabelExpressions {
			term.MatchExpressions = append(term.MatchExpressions,
				corev1.NodeSelectorRequirement{Key: label.Key, Operator: corev1.NodeSelectorOpIn, Values: label.Values})
		}
		selector.NodeSelectorTerms = append(selector.NodeSelectorTerms, term)
	}
	return s.reachOf(selector)
}

func canBind(volume *corev1.PersistentVolume, claim *corev1.PersistentVolumeClaimSpec, className string) bool {
	return volume.Spec.ClaimRef == nil && volume.DeletionTimestamp == nil && volumehelper.GetPersistentVolumeClass(volume) == className &&
		volume.Spec.Capacity.Storage().Cmp(*claim.Resources.Requests.Storage()) >= 0 &&
		volumehelper.CheckAccessModes(&corev1.PersistentVolumeClaim{Spec: *claim}, volume) &&
		!volumehelper.CheckVolumeModeMismatches(claim, &volume.Spec)
}
