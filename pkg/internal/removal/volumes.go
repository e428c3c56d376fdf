package removal

import (
	"fmt"
	"slices"

	storagev1 "k8s.io/api/storage/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/field"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// volumePlugin is an in-tree volume type that has an end.
type volumePlugin struct {
	provisioner string
	// driver is the CSI driver that takes over its volumes, by default from the release migrated.
	driver            string
	migrated, removed uint
}

// volumePlugins is by the type's field in a volume.
var volumePlugins = map[string]volumePlugin{
	"scaleIO":              {provisioner: "scaleio", removed: 22},
	"flocker":              {provisioner: "flocker", removed: 25},
	"quobyte":              {provisioner: "quobyte", removed: 25},
	"storageos":            {provisioner: "storageos", removed: 25},
	"glusterfs":            {provisioner: "glusterfs", removed: 26},
	"cephfs":               {provisioner: "cephfs", removed: 31},
	"rbd":                  {provisioner: "rbd", removed: 31},
	"gitRepo":              {removed: 33},
	"flexVolume":           {removed: 36},
	"cinder":               {"cinder", "cinder.csi.openstack.org", 21, 26},
	"awsElasticBlockStore": {"aws-ebs", "ebs.csi.aws.com", 23, 27},
	"azureDisk":            {"azure-disk", "disk.csi.azure.com", 23, 27},
	"gcePersistentDisk":    {"gce-pd", "pd.csi.storage.gke.io", 23, 28},
	"azureFile":            {"azure-file", "file.csi.azure.com", 24, 30},
	"vsphereVolume":        {"vsphere-volume", "csi.vsphere.vmware.com", 25, 30},
	"portworxVolume":       {"portworx-volume", "pxd.portworx.com", 31, 36},
}

func (c *featureCheck) checkVolumes() {
	ending := map[string]volumePlugin{}
	for name, plugin := range volumePlugins {
		if needs := append([]cluster.Kind{cluster.Volumes, cluster.StorageClasses}, templateKinds...); c.crosses(plugin.migrated, needs...) || c.crosses(plugin.removed, needs...) {
			ending[name] = plugin
		}
	}
	if len(ending) == 0 {
		return
	}
	inSource := func(object report.Object, path field.Path, source field.Object) {
		for name := range source {
			if plugin, ends := ending[name]; ends {
				c.reportVolume(object, path.Member(name), name, plugin, report.Blocker)
			}
		}
	}
	for object, template := range c.templates() {
		for _, volume := range template.Spec.Volumes {
			if volume.EmptyDir == nil && volume.PersistentVolumeClaim == nil && volume.HostPath == nil {
				inSource(object, field.Of("volumes").Named(volume.Name), field.From(&volume.VolumeSource))
			}
		}
	}
	for _, volume := range c.snapshot.Volumes.All() {
		if volume.Spec.CSI == nil {
			inSource(cluster.Volumes.Object("", volume.Name), field.Of("spec"), field.From(&volume.Spec.PersistentVolumeSource))
		}
	}
	for _, class := range c.snapshot.StorageClasses.All() {
		for name, plugin := range ending {
			if class.Provisioner == "kubernetes.io/"+plugin.provisioner {
				c.reportVolume(cluster.StorageClasses.Object("", class.Name), field.Of("provisioner"), name, plugin, report.Warning)
			}
		}
	}
}

func (c *featureCheck) reportVolume(object report.Object, path field.Path, name string, plugin volumePlugin, severity report.Severity) {
	switch {
	case name == "gitRepo":
		c.report(plugin.removed, severity, object, path.String(), "switches off gitRepo volumes, so its pods would not start", "Clone into an emptyDir from an init container.")
	case name == "flexVolume":
		c.report(plugin.removed, report.Warning, object, path.String(), "has kubeadm stop mounting the FlexVolume drivers into the controller manager, which attaches such volumes",
			"Move to a CSI driver, or mount the drivers' folder with controllerManager.extraVolumes.")
	case plugin.driver == "":
		c.report(plugin.removed, severity, object, path.String(), fmt.Sprintf("removes the %s volume type, and nothing takes over its volumes", name),
			"Move the data to a volume of a CSI driver.")
	case !c.hasDriver(plugin.driver):
		minor, says := plugin.removed, "none of the nodes has that"
		if c.crosses(plugin.migrated) {
			minor = plugin.migrated
		}
		if c.crosses(minor, cluster.CSINodes); !c.snapshot.Has(cluster.CSINodes) {
			severity, says = report.Note, "it was not seen whether the nodes have that"
		}
		c.report(minor, severity, object, path.String(), fmt.Sprintf("hands %s volumes to the CSI driver %s, and %s", name, plugin.driver, says),
			"Install the driver before that hop. It takes over the volumes as they are.")
	}
}

func (c *featureCheck) hasDriver(name string) bool {
	return slices.ContainsFunc(c.snapshot.CSINodes.All(), func(node *storagev1.CSINode) bool {
		return slices.ContainsFunc(node.Spec.Drivers, func(driver storagev1.CSINodeDriver) bool { return driver.Name == name })
	})
}
