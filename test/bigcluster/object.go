package bigcluster

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"
)

// Object is one object, as JSON.
type Object struct {
	APIVersion, Kind, Namespace, Name, UID string
	JSON                                   []byte
}

type meta struct {
	namespace, name, labels string
	owner                   *Object
	// applied holds the members that the last kubectl apply had beside the type and the metadata.
	applied string
}

func (m meta) applying(members string) meta {
	m.applied = members
	return m
}

func (g *generator) add(apiVersion, kind string, m meta, members string) Object {
	object := Object{APIVersion: apiVersion, Kind: kind, Namespace: m.namespace, Name: m.name, UID: g.noise(32)}
	head := fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"name":%q,"namespace":%q`, apiVersion, kind, m.name, m.namespace)
	manager, more := "kube-controller-manager", ""
	if m.applied != "" {
		manager, more = "kubectl-client-side-apply", fmt.Sprintf(`,"annotations":{"kubectl.kubernetes.io/last-applied-configuration":%q}`, head+"},"+m.applied+"}")
	}
	if m.owner != nil {
		more += fmt.Sprintf(`,"ownerReferences":[{"apiVersion":%q,"kind":%q,"name":%q,"uid":%q,"controller":true}]`, m.owner.APIVersion, m.owner.Kind, m.owner.Name, m.owner.UID)
	}
	var owned strings.Builder
	writeOwned(&owned, []byte("{"+members+"}"))
	object.JSON = fmt.Appendf(nil, `%s,"uid":%q,"generation":1,"creationTimestamp":%s,"labels":{%s}%s,"managedFields":[{"manager":%q,"operation":"Update","time":%s,"apiVersion":%q,"fieldsType":"FieldsV1","fieldsV1":%s}]},%s}`,
		head, object.UID, when, m.labels, more, manager, when, apiVersion, owned.String(), members)
	g.emit(object)
	return object
}

// writeOwned writes the managedFields of one who owns all of a value, since they are half of a real object's size.
func writeOwned(out *strings.Builder, value json.RawMessage) {
	var members map[string]json.RawMessage
	var items []json.RawMessage
	out.WriteString("{")
	separator := ""
	if value[0] == '{' && json.Unmarshal(value, &members) == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			fmt.Fprintf(out, `%s"f:%s":`, separator, name)
			writeOwned(out, members[name])
			separator = ","
		}
	} else if (bytes.HasPrefix(value, []byte(`[{"name":`)) || bytes.HasPrefix(value, []byte(`[{"type":`))) && json.Unmarshal(value, &items) == nil {
		for _, item := range items {
			fmt.Fprintf(out, `%s%q:`, separator, "k:"+strings.Join(strings.SplitN(string(item), `"`, 5)[:4], `"`)+`"}`)
			writeOwned(out, item)
			separator = ","
		}
	}
	out.WriteString("}")
}

// Dump writes a cluster with one JSON object on each line.
func Dump(path string, nodes int) (Planted, error) {
	file, err := os.Create(path)
	if err != nil {
		return Planted{}, err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, `{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"kube-system","uid":"1"}}`)
	planted := Generate(nodes, func(object Object) { fmt.Fprintf(out, "%s\n", object.JSON) })
	return planted, errors.Join(out.Flush(), file.Close())
}

// Load writes a cluster straight into an etcd, which is far quicker than the API and keeps UIDs and statuses.
func Load(etcdURL string, nodes int) (planted Planted, err error) {
	type put struct {
		Request map[string][]byte `json:"requestPut"`
	}
	var batch []put
	flush := func() {
		body, _ := json.Marshal(map[string][]put{"success": batch}) // Bytes always encode.
		if batch = nil; err != nil {
			return
		}
		var reply *http.Response
		if reply, err = http.Post(etcdURL+"/v3/kv/txn", "application/json", bytes.NewReader(body)); err == nil {
			if err = reply.Body.Close(); reply.StatusCode != http.StatusOK {
				err = fmt.Errorf("etcd answered %s", reply.Status)
			}
		}
	}
	planted = Generate(nodes, func(object Object) {
		folder := cmp.Or(map[string]string{"Node": "minions", "Service": "services/specs", "StorageClass": "storageclasses"}[object.Kind], strings.ToLower(object.Kind)+"s")
		if batch = append(batch, put{map[string][]byte{"key": []byte(path.Join("/registry", folder, object.Namespace, object.Name)), "value": object.JSON}}); len(batch) == 50 {
			flush()
		}
	})
	flush()
	return planted, err
}
