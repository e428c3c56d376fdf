package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
	apiversion "k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/rest"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
)

const (
	// concurrency bounds the requests in flight, since this runs against production.
	concurrency = 4
	// oldestMinor is the first release that serves every kind that a snapshot holds.
	oldestMinor = 20
	// streamingMinor is the first release that sends a list as it encodes it, instead of buffering all of it.
	streamingMinor  = 33
	defaultPageSize = 500
)

// Live reads an API server.
type Live struct {
	client *client
	// chunkSize is nil unless the user chose one. Zero turns paging off.
	chunkSize *int64
}

// NewLive prepares to read the server of a kubeconfig. It sends nothing yet.
func NewLive(config *rest.Config, chunkSize *int64) (*Live, error) {
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	return &Live{client: client, chunkSize: chunkSize}, nil
}

// Read implements Source.
func (l *Live) Read(ctx context.Context, request Request) (*cluster.Snapshot, error) {
	server, err := l.serverVersion(ctx)
	if err != nil {
		return nil, fmt.Errorf("cannot read the API server at %s: %w", l.client.base.Redacted(), err)
	}
	if server.Minor() < oldestMinor {
		return nil, fmt.Errorf("the API server is v%s: 1.%d and later are supported", server, oldestMinor)
	}
	reading := &reading{Live: l, server: server, builder: cluster.NewBuilder()}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for _, kind := range request.Kinds {
		group.Go(func() error { return reading.kind(groupCtx, kind) })
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("cannot read the API server at %s: %w", l.client.base.Redacted(), err)
	}
	snapshot := reading.builder.Finish()
	snapshot.Version, snapshot.Host = server, l.client.base.Hostname()
	return snapshot, nil
}

func (l *Live) serverVersion(ctx context.Context) (*version.Version, error) {
	var info apiversion.Info
	if err := getJSON(ctx, l.client, "/version", &info); err != nil {
		return nil, err
	}
	parsed, err := version.ParseSemantic(info.GitVersion)
	if err != nil {
		return nil, fmt.Errorf("/version gives %q, which is no Kubernetes version", info.GitVersion)
	}
	return parsed, nil
}

func getJSON[T any](ctx context.Context, c *client, path string, into T) error {
	return c.get(ctx, call{path: path, accept: acceptJSON}, func(body io.Reader) error {
		data, err := io.ReadAll(io.LimitReader(body, document.MaxSize))
		if err != nil {
			return cutShort(err)
		}
		if document.Unmarshal(data, into) != nil {
			return errors.New("the reply is cut short, or is not from the Kubernetes API")
		}
		return nil
	})
}

// reading is one pass over a server.
type reading struct {
	*Live
	server  *version.Version
	builder *cluster.Builder
}

func (r *reading) pageSize() int64 {
	switch {
	case r.chunkSize != nil:
		return *r.chunkSize
	case r.server.Minor() < streamingMinor:
		return defaultPageSize
	default:
		return 0
	}
}

// kind reads one kind, or records why it could not. It fails only where reading on would be pointless.
func (r *reading) kind(ctx context.Context, kind cluster.Kind) error {
	read := r.all
	if kind.Name != "" {
		read = r.one
	}
	err := read(ctx, kind)
	switch {
	case err == nil:
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("it rejects the credentials: %w", err)
	case errors.Is(err, errSilent):
		return fmt.Errorf("reading %s: %w", kind, err)
	default:
		r.builder.Failed(kind, gapOf(kind.String(), err))
	}
	return nil
}

func gapOf(what string, err error) cluster.Gap {
	if apierrors.IsForbidden(err) {
		return cluster.Gap{Reason: err.Error(), Fix: fmt.Sprintf(
			"Ask for permission to read %s: kubectl upgrade-check rbac prints the least that works.", what)}
	}
	return cluster.Gap{Reason: err.Error(), Fix: "Run the check again once the API server can serve them."}
}

func (r *reading) all(ctx context.Context, kind cluster.Kind) error {
	served := kind.GroupVersionKind
	if kind == cluster.Budgets && r.server.Minor() == oldestMinor {
		served = schema.FromAPIVersionAndKind(cluster.BetaBudgets, kind.Kind)
	}
	request := call{path: resourcePath(served.GroupVersion(), kind.Namespace, kind.Resource, ""), accept: acceptProtobuf}
	return r.client.list(ctx, request, r.pageSize(), func(item item) error {
		object := newObject(kind)
		if err := item.decode(object.(protobufMessage)); err != nil {
			return err
		}
		object.GetObjectKind().SetGroupVersionKind(served)
		r.builder.Add(object)
		return nil
	})
}

func (r *reading) one(ctx context.Context, kind cluster.Kind) error {
	object := newObject(kind)
	err := getJSON(ctx, r.client, resourcePath(kind.GroupVersion(), kind.Namespace, kind.Resource, kind.Name), object)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	if object.GetObjectKind().GroupVersionKind() != kind.GroupVersionKind {
		return errors.New("the reply is not from the Kubernetes API")
	}
	r.builder.Add(object)
	return nil
}

func groupPath(group schema.GroupVersion) string {
	if group.Group == "" {
		return "/api/" + group.Version
	}
	return "/apis/" + group.String()
}

// resourcePath leads to one object, or without a name to a list. Without a namespace, that is of the whole cluster.
func resourcePath(group schema.GroupVersion, namespace, resource, name string) string {
	if namespace != "" {
		resource = path.Join("namespaces", namespace, resource)
	}
	return path.Join(groupPath(group), resource, name)
}
