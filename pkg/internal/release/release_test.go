package release

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/version"
)

func TestTypedFactsAgreeWithTheRecordedOnes(t *testing.T) {
	for _, recorded := range Recorded() {
		r, err := For(recorded)
		if err != nil {
			t.Fatal(err)
		}
		etcd := r.Kubeadm.Manifests["etcd"]
		for fact, agrees := range map[string]bool{
			"priority":         r.SetsPriority() == strings.Contains(etcd, "priority: "),
			"corruption check": r.ChecksEtcdCorruption() == strings.Contains(strings.ToLower(etcd), "corrupt"),
			"order of flags":   r.KeepsArgOrder() == r.Kubeadm.KeepsArgOrder,
			"etcd tag":         strings.Contains(etcd, "etcd:"+r.EtcdTag()+"\n"),
			"defaults":         r.WritesDefaults() == strings.Contains(etcd, "dnsPolicy"),
		} {
			if !agrees {
				t.Errorf("%s: the typed %s is not what was recorded", r, fact)
			}
		}
		if next := r.Neighbour(1); next != nil && !next.Kubeadm.Reads.Has(r.Kubeadm.Writes) {
			t.Errorf("%s does not read what %s stores", next, r)
		}
		if _, known := EtcdFlags(version.MustParseSemantic(r.EtcdTag())); !known {
			t.Errorf("the flags of etcd %s are not recorded", r.EtcdTag())
		}
	}
}

func TestUpgradeGoesOneMinorAtATime(t *testing.T) {
	parse := version.MustParseSemantic
	upgrade, err := NewUpgrade(parse("1.22.4"), parse("1.25.1"), parse("1.24.2"))
	var hops []string
	for _, hop := range upgrade.Hops {
		hops = append(hops, hop.String())
	}
	if got := strings.Join(hops, " "); err != nil || got != "v1.23.17 v1.24.2 v1.25.1" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, refused := range [][2]string{{"1.25.1", "1.25.0"}, {"1.19.3", "1.20.0"}, {"1.37.0", "1.99.0"}} {
		if _, err := NewUpgrade(parse(refused[0]), parse(refused[1])); err == nil || !strings.Contains(err.Error(), Range()) {
			t.Errorf("%v: got %v, want a refusal with the known range", refused, err)
		}
	}
}
