package source

import (
	"bytes"
	"context"
	"encoding/json"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

var configMapKind = corev1.SchemeGroupVersion.WithKind("ConfigMap")

// listConfigMaps reads them whole at once. Nearly every cluster has some that are wanted, and a list of them costs
// the server a sixth as much in protobuf as in JSON.
func (s *survey) listConfigMaps(ctx context.Context) error {
	return s.client.list(ctx, call{path: s.path(s.request.Namespace, ""), accept: acceptProtobuf}, s.pageSize(), func(item item) error {
		var configMap corev1.ConfigMap
		if err := item.decode(&configMap); err != nil {
			return err
		}
		if s.glance(&configMap.ObjectMeta, &configMap) != cluster.Interested {
			return nil
		}
		data := wholeJSON(item, &configMap)
		if data == nil {
			return nil // It stays wanted.
		}
		delete(s.wanted, objectName{configMap.Namespace, configMap.Name})
		return s.inspect(data)
	})
}

// wholeJSON returns nothing if the server's release has other fields than ours.
func wholeJSON(sent item, decoded *corev1.ConfigMap) []byte {
	if !sent.protobuf {
		return sent.data
	}
	if again, err := decoded.Marshal(); err != nil || !bytes.Equal(again, sent.data) {
		return nil
	}
	data, _ := json.Marshal(decoded) // Without data, the server is asked.
	return data
}
