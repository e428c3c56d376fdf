package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"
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
	// maxFailures is how many types may time out or fail for good before the server as a whole is given up.
	maxFailures = 12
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

// reading is one pass over a server.
type reading struct {
	*Live
	request Request
	server  *version.Version
	builder *cluster.Builder
	// offered has every version of each listable type.
	offered []cluster.Resource

	mutex    sync.Mutex
	told     cluster.Server
	failures int
}

// Read implements Source.
func (l *Live) Read(ctx context.Context, request Request) (*cluster.Snapshot, error) {
	snapshot, err := (&reading{Live: l, request: request, builder: cluster.NewBuilder()}).read(ctx)
	if fatal, ours := errors.AsType[fatalError](err); ours {
		return nil, fatal.error
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the API server at %s: %w", l.client.base.Redacted(), err)
	}
	return snapshot, nil
}

type task func(context.Context) error

func (r *reading) read(ctx context.Context) (*cluster.Snapshot, error) {
	server, answer, err := askVersion(ctx, r.client)
	if err != nil {
		return nil, err
	}
	if server.Minor() < oldestMinor {
		return nil, fatalError{fmt.Errorf("the API server is v%s: 1.%d and later are supported", server, oldestMinor)}
	}
	r.server, r.told.Versions = server, []cluster.ServerVersion{answer}
	if len(r.request.Inspectors) > 0 {
		if err := r.discover(ctx); err != nil {
			return nil, err
		}
	}
	tasks, surveys := r.tasks()
	if err := r.runAll(ctx, tasks); err != nil {
		return nil, err
	}
	r.resolveRaces(ctx)
	snapshot := r.builder.Finish()
	snapshot.Version, snapshot.Host, snapshot.Server = server, r.client.base.Hostname(), r.told

	tasks = nil
	for _, s := range surveys {
		if s.thorough = true; s.spare && len(snapshot.APIServerMinors()) > 1 {
			tasks = append(tasks, func(ctx context.Context) error { return s.settle(ctx, s.listWhole(ctx)) })
		}
	}
	if err := r.runAll(ctx, tasks); err != nil {
		return nil, err
	}
	r.readOpenAPI(ctx, r.request.Inspectors.Unexplained())
	slices.SortFunc(r.told.Unlisted, func(a, b cluster.Unlisted) int { return cmp.Compare(a.What, b.What) })
	snapshot.Server = r.told
	return snapshot, ctx.Err()
}

func (r *reading) runAll(ctx context.Context, tasks []task) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	var done int
	for _, run := range tasks {
		group.Go(func() error {
			err := run(ctx)
			r.mutex.Lock()
			defer r.mutex.Unlock()
			if done++; r.request.Progress != nil {
				r.request.Progress(done, len(tasks))
			}
			return err
		})
	}
	return group.Wait()
}

// tasks reads each type once where it can: the list for the snapshot also shows the inspectors its metadata.
func (r *reading) tasks() (tasks []task, surveys []*survey) {
	unread := map[schema.GroupKind]*survey{}
	for _, resource := range r.told.Resources {
		if r.request.covers(resource) {
			s := &survey{reading: r, resource: resource, wanted: map[objectName]map[string]string{}}
			unread[resource.GroupVersionKind().GroupKind()], surveys = s, append(surveys, s)
		}
	}
	for _, kind := range r.request.Kinds {
		var shared *survey
		if kind.IsWhole() && !r.request.Whole {
			shared = unread[kind.GroupKind()]
			delete(unread, kind.GroupKind())
		}
		tasks = append(tasks, func(ctx context.Context) error { return r.kind(ctx, kind, shared) })
		if kind == cluster.Pods { // It takes longest.
			tasks[0], tasks[len(tasks)-1] = tasks[len(tasks)-1], tasks[0]
		}
	}
	for _, s := range surveys {
		if unread[s.resource.GroupVersionKind().GroupKind()] != nil {
			tasks = append(tasks, s.stream)
		}
	}
	for _, object := range r.request.Objects {
		if resource, served := r.resourceFor(schema.FromAPIVersionAndKind(object.APIVersion, object.Kind)); served {
			s := &survey{reading: r, resource: resource}
			tasks = append(tasks, func(ctx context.Context) error {
				return r.unlisted(ctx, object, object.String(), s.get(ctx, objectName{object.Namespace, object.Name}))
			})
		}
	}
	for _, resource := range r.told.Resources {
		if slices.Contains(r.request.Defined, resource.GroupVersionKind().GroupKind()) {
			tasks = append(tasks, func(ctx context.Context) error { return r.readDefinition(ctx, resource) })
		}
	}
	if r.request.Metrics {
		tasks = append(tasks, func(ctx context.Context) error { r.readMetrics(ctx); return nil })
	}
	if r.request.Versions {
		tasks = append(tasks, func(ctx context.Context) error { r.sampleVersions(ctx); return nil })
	}
	return tasks, surveys
}

func readReply(body io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(body, document.MaxSize))
	return data, cutShort(err)
}

func getJSON[T any](ctx context.Context, c *client, path string, into T) error {
	return c.get(ctx, call{path: path, accept: acceptJSON}, func(body io.Reader) error {
		data, err := readReply(body)
		if err == nil && document.Unmarshal(data, into) != nil {
			return errors.New("the reply is cut short, or is not from the Kubernetes API")
		}
		return err
	})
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

// kind reads one kind into the snapshot, or records why it could not.
func (r *reading) kind(ctx context.Context, kind cluster.Kind, shared *survey) error {
	var err error
	if kind.Name != "" {
		err = r.one(ctx, kind)
	} else {
		err = r.all(ctx, kind, kind.Namespace, shared)
	}
	switch {
	case err == nil && shared != nil:
		return shared.settle(ctx, shared.fetchWanted(ctx))
	case err == nil:
		return nil
	case errors.Is(err, errSilent) && ctx.Err() == nil: // It serves these itself, so it is the one that hangs.
		return fmt.Errorf("reading %s: %w", kind, err)
	}
	if final := r.hopeless(ctx, kind.String(), err); final != nil {
		return final
	}
	r.builder.Failed(kind, gapOf(kind.String(), err))
	switch narrower := apierrors.IsForbidden(err) && r.request.Namespace != ""; {
	case narrower && shared != nil:
		return shared.stream(ctx)
	case narrower && kind.Labels != "":
		_ = r.all(ctx, kind, r.request.Namespace, nil) // The gap stands either way.
	case shared != nil:
		r.recordUnlisted(shared.every(), shared.resource.String(), err)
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

func (r *reading) all(ctx context.Context, kind cluster.Kind, namespace string, shared *survey) error {
	served := kind.GroupVersionKind
	if r.server.Minor() == oldestMinor && (kind == cluster.Budgets || kind == cluster.CronJobs) {
		served.Version = "v1beta1"
	}
	request := call{path: resourcePath(served.GroupVersion(), namespace, kind.Resource, ""), accept: acceptProtobuf, query: url.Values{}}
	for name, selector := range map[string]string{"labelSelector": kind.Labels, "fieldSelector": kind.Fields} {
		if selector != "" {
			request.query.Set(name, selector)
		}
	}
	narrowed := r.request.Whole && !kind.IsWhole()
	if kind == cluster.APIServices || narrowed {
		request.accept = acceptJSON
	}
	var buffer []byte
	pods := newPodReader(r.builder)
	return r.client.list(ctx, request, r.pageSize(), func(item item) error {
		if item.protobuf {
			buffer = pruned(kind, item.data, buffer)
			item.data = buffer
		}
		if item.protobuf && kind == cluster.Pods {
			return pods.add(item, func(pod *corev1.Pod) error {
				if shared != nil {
					shared.glance(&pod.ObjectMeta, nil)
				}
				return nil
			})
		}
		object := newObject(kind)
		if err := item.decode(object); err != nil {
			return err
		}
		if object.GetObjectKind().SetGroupVersionKind(served); shared != nil {
			shared.glance(metaOf(object), object)
		}
		if r.builder.Add(object); narrowed {
			return r.show(kind, item.data)
		}
		return nil
	})
}

// show hands the inspectors an object of a narrowed kind, whose whole type the user may not be able to list.
func (r *reading) show(kind cluster.Kind, data []byte) error {
	return (&survey{reading: r, resource: cluster.Resource{APIVersion: kind.GroupVersion().String(), Kind: kind.Kind}}).inspect(data)
}

func (r *reading) one(ctx context.Context, kind cluster.Kind) error {
	var data jsontext.Value
	err := getJSON(ctx, r.client, resourcePath(kind.GroupVersion(), kind.Namespace, kind.Resource, kind.Versioned(r.server).Name), &data)
	if apierrors.IsNotFound(err) {
		return nil
	} else if err != nil {
		return err
	}
	object := newObject(kind)
	if document.Unmarshal(data, object) != nil || object.GetObjectKind().GroupVersionKind() != kind.GroupVersionKind {
		return errors.New("the reply is not from the Kubernetes API")
	}
	if r.builder.Add(object); r.request.Whole {
		return r.show(kind, data)
	}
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
