package source

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/document"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// Dump reads what kubectl get or kubectl cluster-info dump wrote.
type Dump struct {
	// Path is a file or a folder. It only names the input if Input is set.
	Path  string
	Input io.Reader
	// Complete says that a kind which the dump lacks does not exist in the cluster either.
	Complete bool
	// Version, if set, is the server's.
	Version *version.Version
	// Host, Server and Gap are what a backup adds.
	Host   string
	Server *cluster.Server
	Gap    func(cluster.Kind) (cluster.Gap, bool)
}

// Read implements Source.
func (d Dump) Read(ctx context.Context, request Request) (*cluster.Snapshot, error) {
	collector := newCollector(request)
	walkErr := d.walk(func(file string, object document.Object) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		return collector.add(file, object)
	}, collector.sawList)
	if err := cmp.Or(collector.wait(), walkErr); err != nil {
		return nil, err
	}
	if collector.objects == 0 {
		return nil, fmt.Errorf("%s: %w", d.Path, document.ErrEmpty)
	}
	for _, kind := range request.Kinds {
		if d.Gap != nil {
			if gap, unread := d.Gap(kind); unread {
				collector.builder.Failed(kind, gap)
			}
		} else if !collector.seen[kind] && !d.Complete {
			collector.builder.Absent(kind, cluster.Gap{
				Reason: "the dump holds none, and cannot show whether the cluster does",
				Fix:    fmt.Sprintf("Add %s to the dump, or pass --snapshot-complete if nothing was left out.", kind),
			})
		}
	}
	snapshot := collector.builder.Finish()
	if snapshot.Version = d.Version; d.Version == nil && len(snapshot.APIServerVersions()) > 0 {
		snapshot.Version = snapshot.APIServerVersions()[0]
	}
	if snapshot.Host = d.Host; d.Server != nil {
		snapshot.Server = *d.Server
	} else {
		snapshot.Server = d.impliedServer(collector, snapshot.Version)
	}
	return snapshot, nil
}

// impliedServer says what a plain dump cannot show.
func (d Dump) impliedServer(collector *collector, running *version.Version) cluster.Server {
	server := cluster.Server{Resources: collector.resources()}
	if running != nil {
		server.Versions = []cluster.ServerVersion{{Binary: release.Name(running)}}
	}
	if d.Complete {
		return server
	}
	server.MetricsGap = &cluster.Gap{Reason: "a dump does not hold them", Fix: "Run the check on the cluster, or on a backup of it."}
	const absent, complete = "the dump holds none of that type, and cannot show whether the cluster does", "Add them to the dump, or pass --snapshot-complete if nothing was left out."
	lacks := func(object report.Object, what, reason, fix string) {
		server.Unlisted = append(server.Unlisted, cluster.Unlisted{Object: object, What: what, Gap: cluster.Gap{Reason: reason, Fix: fix}})
	}
	holds := func(word string) bool {
		return slices.ContainsFunc(server.Resources, func(r cluster.Resource) bool { return r.Matches(word) && collector.types[r.GroupVersionKind()] != nil })
	}
	request := collector.request
	for _, object := range request.Objects {
		if !holds(object.Kind) {
			lacks(object, object.String(), absent, complete)
		}
	}
	switch {
	case request.Objects != nil:
		return server
	case request.Type == "":
		lacks(report.Object{Kind: "List", Name: "*"}, "the types that the dump lacks", "a dump cannot show whether the cluster has any", "Pass --snapshot-complete if nothing was left out.")
	case !holds(request.Type):
		lacks(report.Object{Kind: "List", Name: "*"}, request.Type, absent, complete)
	}
	if !collector.managed {
		lacks(report.Object{Kind: "List", Name: "managedFields"}, "managedFields", "no object in the dump has them", "Make the dump with kubectl get --show-managed-fields.")
	}
	return server
}

func (d Dump) walk(visit func(file string, object document.Object) error, sawList func(schema.GroupVersionKind)) error {
	visitor := func(file string) document.Visitor {
		return document.Visitor{TypedList: sawList, Object: func(object document.Object) error { return visit(file, object) }}
	}
	if d.Input != nil {
		return document.Walk(d.Input, d.Path, visitor(d.Path))
	}
	files, err := document.Files(d.Path, true)
	for _, file := range files {
		if err == nil {
			err = document.WalkFile(file, visitor(file))
		}
	}
	return err
}
