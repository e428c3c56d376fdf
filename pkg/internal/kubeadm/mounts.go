package kubeadm

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
)

const flexVolumes = "flexvolume-dir"

func (in Input) mount(component string, pod *corev1.Pod) {
	container, extras := &pod.Spec.Containers[0], in.Config.Extras(component)
	mounts := map[string]Mount{}
	for i, volume := range pod.Spec.Volumes { // Both lists are sorted by name.
		folder := volume.HostPath.Path
		if !slices.Contains(release.CAFolders, folder) || slices.Contains(in.Host.CAFolders, folder) || volume.Name == "k8s-certs" {
			mounts[volume.Name] = Mount{volume.Name, folder, container.VolumeMounts[i].MountPath, container.VolumeMounts[i].ReadOnly, *volume.HostPath.Type}
		}
	}
	if folder, moved := extras.Args.last("flex-volume-plugin-dir"); moved && mounts[flexVolumes].Name != "" {
		mounts[flexVolumes] = Mount{flexVolumes, folder, folder, false, corev1.HostPathDirectoryOrCreate}
	}
	if component == cluster.APIServer && in.Config.Etcd.External != nil {
		for i, folder := range in.etcdCertificateFolders(pod.Spec.Volumes) {
			name := fmt.Sprint("etcd-certs-", i)
			mounts[name] = Mount{name, folder, folder, true, corev1.HostPathDirectoryOrCreate}
		}
	}
	for _, extra := range extras.Volumes {
		mounts[extra.Name] = extra
	}
	pod.Spec.Volumes, container.VolumeMounts = nil, nil
	for _, name := range slices.Sorted(maps.Keys(mounts)) {
		mount := mounts[name]
		source := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: mount.HostPath, Type: &mount.PathType}}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: source})
		container.VolumeMounts = append(container.VolumeMounts, corev1.VolumeMount{Name: name, MountPath: mount.MountPath, ReadOnly: mount.ReadOnly})
	}
}

// etcdCertificateFolders returns the folders of an external etcd's files that need a mount of their own. Like
// kubeadm, it goes by the start of the text, and counts a built-in folder whether or not the host has it.
func (in Input) etcdCertificateFolders(builtIn []corev1.Volume) []string {
	external := in.Config.Etcd.External
	var folders []string
	for _, file := range []string{external.CAFile, external.CertFile, external.KeyFile} {
		folder := path.Dir(file)
		if folder == "." || slices.ContainsFunc(builtIn, func(v corev1.Volume) bool { return strings.HasPrefix(folder, v.HostPath.Path) }) {
			continue
		}
		if !slices.ContainsFunc(folders, func(known string) bool { return strings.HasPrefix(folder, known) }) {
			folders = append(slices.DeleteFunc(folders, func(known string) bool { return strings.HasPrefix(known, folder) }), folder)
		}
	}
	slices.Sort(folders)
	return folders
}
