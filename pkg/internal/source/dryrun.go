package source

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// dryRun is the only request that is not a GET. It cannot be sent without dryRun=All.
type dryRun struct {
	exists bool
	body   []byte
}

func (d *dryRun) request(ctx context.Context, target url.URL) (*http.Request, error) {
	method, contentType := http.MethodPost, acceptJSON
	if d.exists {
		method, contentType = http.MethodPatch, string(types.MergePatchType)
	}
	// Strict validation would refuse an unknown field, and hide what else is dropped.
	target.RawQuery = url.Values{"dryRun": {"All"}, "fieldValidation": {"Ignore"}, "fieldManager": {"upgrade-check"}}.Encode()
	outgoing, err := http.NewRequestWithContext(ctx, method, target.String(), bytes.NewReader(d.body))
	if err == nil {
		outgoing.Header.Set("Content-Type", contentType)
	}
	return outgoing, err
}

// DryRun returns what the server would store for a manifest, and stores nothing.
func (l *Live) DryRun(ctx context.Context, snapshot *cluster.Snapshot, object report.Object, manifest []byte, exists bool) (stored []byte, err error) {
	kind := schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)
	at := slices.IndexFunc(snapshot.Server.Resources, func(r cluster.Resource) bool { return r.GroupVersionKind().GroupKind() == kind.GroupKind() })
	if at < 0 {
		return nil, errors.New("the server has no such type")
	}
	if strings.ContainsAny(object.Namespace+object.Name+kind.Version, "/%") || slices.Contains([]string{object.Namespace, object.Name, kind.Version}, "..") {
		return nil, errors.New("that is no valid name")
	}
	if !exists {
		object.Name = ""
	}
	request := call{dryRun: &dryRun{exists, manifest}, accept: acceptJSON, path: resourcePath(kind.GroupVersion(), object.Namespace, snapshot.Server.Resources[at].Name, object.Name)}
	err = l.client.get(ctx, request, func(body io.Reader) (err error) {
		stored, err = readReply(body)
		return err
	})
	if status, refused := errors.AsType[*apierrors.StatusError](err); refused && kind.Kind == "Secret" {
		return nil, fmt.Errorf("the server answered %d; its message is withheld, since it may quote a value", status.ErrStatus.Code)
	}
	return stored, err
}
