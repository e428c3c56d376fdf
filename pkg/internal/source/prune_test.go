package source

import (
	"reflect"
	"testing"

	"sigs.k8s.io/randfill"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/cluster"
)

func TestPruningChangesNoSnapshot(t *testing.T) {
	for kind := range prunings {
		for seed := range int64(20) {
			object := newObject(kind)
			randfill.NewWithSeed(seed).NilChance(0.2).NumElements(1, 2).Fill(object)
			whole, err := object.(interface{ Marshal() ([]byte, error) }).Marshal()
			if err != nil {
				t.Fatal(err)
			}
			read := func(data []byte) *cluster.Snapshot {
				decoded := newObject(kind)
				if err := (item{data: data, protobuf: true}).decode(decoded); err != nil {
					t.Fatal(err)
				}
				builder := cluster.NewBuilder()
				builder.Add(decoded)
				return builder.Finish()
			}
			if !reflect.DeepEqual(read(whole), read(pruned(kind, whole, nil))) {
				t.Errorf("%s, seed %d", kind, seed)
			}
		}
	}
}
