package drain

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/placement"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/report"
)

// kubectl evicts a node's pods all at once and the scheduler breaks ties at random, so a tight drain can end in
// more than one way. Such a drain is played in this many orders.
const (
	ordersInSmallCluster = 25
	ordersInLargeCluster = 7
	largeCluster         = 100
)

// simulate plays the drain, in several orders if the first shows that order could matter. It also returns an
// order with the likeliest ending.
func (d *drain) simulate() (Result, int) {
	orders := ordersInSmallCluster
	if d.large() {
		orders = ordersInLargeCluster
	}
	var results []Result
	for order := range orders {
		revert := d.state.Fork()
		r := d.playOrder(order)
		results = append(results, r.result())
		settled := order == 0 && !r.orderMatters()
		revert()
		if settled {
			break
		}
	}
	return merge(results)
}

// playOrder is seeded by the nodes' names, so that a node's prediction does not depend on which others are asked for.
func (d *drain) playOrder(order int) *run {
	seed := fnv.New64a()
	for _, node := range d.nodes {
		_, _ = seed.Write([]byte(node.Name))
	}
	random := rand.New(rand.NewPCG(seed.Sum64(), uint64(order))) //nolint:gosec // Repeatable on purpose.
	pods := slices.Clone(d.pods)
	random.Shuffle(len(pods), func(i, j int) { pods[i], pods[j] = pods[j], pods[i] })
	if len(d.nodes) > 1 && d.large() && order == 0 {
		pods = byNamespace(pods)
	}
	// Smallest first packs worst and largest first best. Chance alone could miss both.
	const smallestFirst, largestFirst = 1, 2
	if order == smallestFirst || order == largestFirst {
		slices.SortStableFunc(pods, func(a, b *placement.Pod) int { return cmp.Compare(a.Share(), b.Share()) })
	}
	if order == largestFirst {
		slices.Reverse(pods)
	}
	sampling := placement.SchedulersSample
	switch order {
	case 0:
		sampling = placement.QuickSample
	case smallestFirst:
		sampling = placement.EveryNode
	}
	// A replacement is usually placed before the pod that it follows has ended, so most orders have it that way.
	return d.play(pods, random, sampling, timing{hasty: order%3 == 2, followersFirst: order > largestFirst && order%7 != 0})
}

// byNamespace keeps the order within each namespace, which is where pods hold each other up while there is room.
// Taking one namespace after another keeps thousands of pods from missing the processor's cache.
func byNamespace(pods []*placement.Pod) []*placement.Pod {
	var groups [][]*placement.Pod
	at := map[string]int{}
	for _, pod := range pods {
		if _, seen := at[pod.Namespace]; !seen {
			at[pod.Namespace], groups = len(groups), append(groups, nil)
		}
		groups[at[pod.Namespace]] = append(groups[at[pod.Namespace]], pod)
	}
	return slices.Concat(groups...)
}

func (r *run) orderMatters() bool {
	// Behind a budget or a quota, it matters which pod goes first only if some replacement never serves.
	return r.tight || slices.ContainsFunc(r.moves, func(m *move) bool {
		return m.stage == uncreated || m.stage != unneeded && (m.replacement == nil || !m.replacement.Ready) && r.anyBudgetRanOut()
	})
}

func (r *run) anyBudgetRanOut() bool {
	for _, use := range r.budgets {
		if use.waited && use.spent > 0 {
			return true
		}
	}
	return false
}

// merge reports the commonest ending, with the findings of every ending, and says which result first had it.
func merge(results []Result) (Result, int) {
	if len(results) == 1 {
		return results[0], 0
	}
	endings, occurrences := map[string]int{}, map[findingKey]int{}
	for _, result := range results {
		endings[ending(result)]++
		for _, finding := range result.Findings {
			occurrences[keyOf(finding)]++
		}
	}
	likeliest := slices.MaxFunc(results, func(a, b Result) int {
		return cmp.Or(cmp.Compare(endings[ending(a)], endings[ending(b)]), cmp.Compare(harm(a), harm(b)))
	})
	var merged findings
	for i, result := range slices.Concat([]Result{likeliest}, results) {
		for _, finding := range result.Findings {
			if seen := occurrences[keyOf(finding)]; seen < len(results) {
				finding.Message += fmt.Sprintf(" This depends on the order in which pods are evicted and packed: it happened in %d of %d orders tried.", seen, len(results))
			}
			if i > 0 && finding.Severity == report.Blocker {
				finding.Severity = report.Warning
			}
			merged.add(finding)
		}
	}
	return Result{Nodes: likeliest.Nodes, Findings: merged.list}, slices.IndexFunc(results, func(result Result) bool { return ending(result) == ending(likeliest) })
}

func ending(result Result) string {
	var text strings.Builder
	for _, node := range result.Nodes {
		fmt.Fprintln(&text, node.Drain, node.Stranded)
	}
	return text.String()
}

func harm(result Result) (total int) {
	const hang = 1 << 20
	for _, node := range result.Nodes {
		if total += len(node.Stranded); node.Drain != report.DrainCompletes {
			total += hang
		}
	}
	return total
}
