package cluster

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Service is a trimmed Service.
type Service struct {
	Namespace, Name string
	// Selector is nil where the backends are not pods that the Service selects.
	Selector    labels.Selector
	ExternalIPs []string
}

// Object names the Service.
func (s *Service) Object() report.Object { return Services.Object(s.Namespace, s.Name) }

func (b *Builder) addService(service *corev1.Service) {
	trimmed := &Service{Namespace: b.shared.text(service.Namespace), Name: service.Name, ExternalIPs: service.Spec.ExternalIPs}
	if len(service.Spec.Selector) > 0 && service.Spec.Type != corev1.ServiceTypeExternalName {
		trimmed.Selector = labels.SelectorFromSet(service.Spec.Selector)
	}
	b.snapshot.Services.put(trimmed.Namespace, trimmed.Name, trimmed)
}
