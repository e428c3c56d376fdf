package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// discover asks the server afresh: kubectl's cache can be six hours old, which is before the upgrade.
func (r *reading) discover(ctx context.Context) error {
	var groups metav1.APIGroupList
	if err := getJSON(ctx, r.client, "/apis", &groups); err != nil {
		return fmt.Errorf("discovery: %w", err)
	} else if groups.Kind != "APIGroupList" {
		return errors.New("discovery: the reply is not from the Kubernetes API")
	}
	versions := []schema.GroupVersion{{Version: "v1"}}
	for _, group := range groups.Groups {
		for _, served := range group.Versions { // The preferred one is first.
			versions = append(versions, schema.GroupVersion{Group: group.Name, Version: served.Version})
		}
	}
	lists := make([]metav1.APIResourceList, len(versions))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(concurrency)
	for i, served := range versions {
		r.told.Served = append(r.told.Served, served.String())
		group.Go(func() error {
			err := getJSON(groupCtx, r.client, groupPath(served), &lists[i])
			if err == nil && lists[i].GroupVersion != served.String() {
				err = errors.New("the reply is not from the Kubernetes API")
			}
			return r.unlisted(groupCtx, report.Object{APIVersion: "apiregistration.k8s.io/v1", Kind: "APIService", Name: served.Version + "." + served.Group}, "the API "+served.String(), err)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, list := range lists {
		for _, resource := range list.APIResources {
			// What cannot be written, such as metrics, cannot have been applied. Nor are events.
			if !strings.Contains(resource.Name, "/") && resource.Name != "events" && slices.Contains(resource.Verbs, "list") && slices.Contains(resource.Verbs, "patch") {
				r.offered = append(r.offered, cluster.Resource{
					APIVersion: versions[i].String(), Kind: resource.Kind, Name: resource.Name, ShortNames: resource.ShortNames, Namespaced: resource.Namespaced,
				})
			}
		}
	}
	r.told.Resources = r.oneVersionEach()
	return nil
}

func (r *reading) deprecated(resource cluster.Resource) bool {
	api, _ := release.APIOf(resource.GroupVersionKind())
	return api.Deprecated > 0 && api.Deprecated <= r.server.Minor()
}

// oneVersionEach takes a deprecated version only where there is no other: asking for one sets off providers' alarms.
func (r *reading) oneVersionEach() []cluster.Resource {
	var chosen []cluster.Resource
	index := map[cluster.Identity]int{}
	for _, resource := range r.offered {
		key := cluster.IdentityOf(resource.GroupVersionKind(), "", "")
		if at, seen := index[key]; !seen {
			index[key], chosen = len(chosen), append(chosen, resource)
		} else if r.deprecated(chosen[at]) && !r.deprecated(resource) {
			chosen[at] = resource
		}
	}
	return chosen
}

// resourceFor returns the type itself if it is served and not deprecated, and otherwise the chosen version of its kind.
func (r *reading) resourceFor(kind schema.GroupVersionKind) (cluster.Resource, bool) {
	for _, resource := range r.offered {
		if resource.GroupVersionKind() == kind && !r.deprecated(resource) {
			return resource, true
		}
	}
	at := slices.IndexFunc(r.told.Resources, func(resource cluster.Resource) bool { return release.SameKind(resource.GroupVersionKind(), kind) })
	if at < 0 {
		return cluster.Resource{}, false
	}
	return r.told.Resources[at], true
}
