package source

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/validate/content"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

const acceptMetadata = "application/vnd.kubernetes.protobuf;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, " +
	"application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1, application/json"

type objectName struct{ namespace, name string }

// survey is what a glance at every object of one type has shown.
type survey struct {
	*reading
	resource cluster.Resource
	objects  int
	// wanted has the labels of each object that is wanted whole.
	wanted map[objectName]map[string]string
	// spare is set if some object is wanted where API servers differ, and thorough once that is what it is read for.
	spare, thorough bool
}

func (s *survey) every() report.Object {
	return report.Object{APIVersion: s.resource.APIVersion, Kind: s.resource.Kind, Name: "*"}
}

func (s *survey) path(namespace, name string) string {
	if !s.resource.Namespaced {
		namespace = ""
	}
	return resourcePath(s.resource.GroupVersionKind().GroupVersion(), namespace, s.resource.Name, name)
}

func (s *survey) glance(meta *metav1.ObjectMeta, typed runtime.Object) cluster.Interest {
	interest, _ := s.request.Inspectors.Glance(cluster.Raw{GroupVersionKind: s.resource.GroupVersionKind(), Meta: meta, Typed: typed})
	if s.objects++; interest == cluster.Interested {
		s.wanted[objectName{meta.Namespace, meta.Name}] = nil
		if len(s.wanted) <= mostNarrowed {
			s.wanted[objectName{meta.Namespace, meta.Name}] = maps.Clone(meta.Labels)
		}
	}
	s.spare = s.spare || interest >= cluster.IfAtHand
	return interest
}

// stream reads a type that the snapshot does not need. Its metadata shows whether more is worth asking for.
func (s *survey) stream(ctx context.Context) error {
	if s.request.Whole {
		return s.settle(ctx, s.listWhole(ctx))
	}
	list := s.listMetadata
	if s.resource.GroupVersionKind() == configMapKind {
		list = s.listConfigMaps
	}
	err := list(ctx)
	if err == nil {
		err = s.fetchWanted(ctx)
	}
	return s.settle(ctx, err)
}

func (s *survey) listMetadata(ctx context.Context) error {
	return s.client.list(ctx, call{path: s.path(s.request.Namespace, ""), accept: acceptMetadata}, s.pageSize(), func(item item) error {
		var partial metav1.PartialObjectMetadata
		err := item.decode(&partial)
		if err == nil {
			s.glance(&partial.ObjectMeta, nil)
		}
		return err
	})
}

// settle passes over a type that has gone since discovery.
func (s *survey) settle(ctx context.Context, err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return s.unlisted(ctx, s.every(), s.resource.String(), err)
}

// fetchWanted takes one list. It asks for single objects only where they are a handful among thousands and no
// label picks them out, as with bare pods.
func (s *survey) fetchWanted(ctx context.Context) error {
	const handful, amongAtLeast = 20, 2000
	switch selector := narrowing(s.wanted); {
	case len(s.wanted) == 0:
		return nil
	case selector != "":
		return s.listJSON(ctx, call{path: s.path(s.request.Namespace, ""), query: url.Values{"labelSelector": {selector}}})
	case len(s.wanted) > handful || s.objects < amongAtLeast:
		return s.listWhole(ctx)
	}
	for _, object := range slices.Collect(maps.Keys(s.wanted)) {
		if err := s.get(ctx, object); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) listWhole(ctx context.Context) error {
	return s.listJSON(ctx, call{path: s.path(s.request.Namespace, "")})
}

func (s *survey) listJSON(ctx context.Context, request call) error {
	request.accept = acceptJSON
	return s.client.list(ctx, request, s.pageSize(), func(item item) error {
		if item.protobuf {
			return errNotList
		}
		return s.inspect(item.data)
	})
}

// get passes over an object that does not exist. A role may allow only one of get and list, and either will do.
func (s *survey) get(ctx context.Context, object objectName) error {
	if len(content.IsPathSegmentName(object.name))+len(content.IsPathSegmentName(object.namespace)) > 0 {
		return errors.New("that is no valid name")
	}
	var data jsontext.Value
	err := getJSON(ctx, s.client, s.path(object.namespace, object.name), &data)
	switch {
	case err == nil:
		return s.inspect(data)
	case apierrors.IsNotFound(err):
		return nil
	case apierrors.IsForbidden(err):
		selector := fields.OneTermEqualSelector("metadata.name", object.name).String()
		return s.listJSON(ctx, call{path: s.path(object.namespace, ""), query: url.Values{"fieldSelector": {selector}}})
	default:
		return err
	}
}

func (s *survey) inspect(data []byte) error {
	meta, err := document.Metadata(data)
	if err != nil || meta.Name == "" {
		return errors.New("the reply is cut short, or is not from the Kubernetes API")
	}
	raw := cluster.Raw{GroupVersionKind: s.resource.GroupVersionKind(), Meta: meta, JSON: data, MaybeMixed: s.thorough}
	_, inspect := s.request.Inspectors.Glance(raw)
	if err := inspect(raw); err != nil {
		return fatalError{err}
	}
	return nil
}

// fatalError is a failure on our side, which neither a retry nor reading on would mend.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }
