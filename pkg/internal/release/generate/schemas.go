package main

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/release"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/pkg/internal/schema"
	"github.com/kubectlupgradecheck/kubectl-upgrade-check/test/tools"
)

// fieldLife is what the releases show of one field.
type fieldLife struct {
	first, last uint
	// added is set if its type is older than it is.
	added bool
	gates []string
	// mentioned are the gates of its own age that its first description names.
	mentioned []string
	defaulted bool
}

// merger lays each release's definitions over those of the ones before.
type merger struct {
	definitions schema.Definitions
	lives       map[string]map[string]*fieldLife
	lastSeen    map[string]uint
	drops       map[drop]bool
	// gateSince and gateLast bound the releases with each gate, and gateOff lists those in which it is off by default.
	gateSince, gateLast map[string]uint
	gateOff             map[string][]uint
}

var gateDefault = regexp.MustCompile(`(\w+)=true\|false \([\w ]+ - default=(\w+)\)`)

func writeSchemas(ctx context.Context, all []*version.Version) error {
	m := merger{
		definitions: schema.Definitions{}, lives: map[string]map[string]*fieldLife{}, lastSeen: map[string]uint{}, drops: map[drop]bool{},
		gateSince: map[string]uint{}, gateLast: map[string]uint{}, gateOff: map[string][]uint{},
	}
	for _, v := range all {
		program, err := tools.Kubernetes(v.String(), "kube-apiserver")
		if err != nil {
			return err
		}
		for _, gate := range gateDefault.FindAllStringSubmatch(ask(ctx, program, "--help"), -1) {
			if m.gateSince[gate[1]], m.gateLast[gate[1]] = cmp.Or(m.gateSince[gate[1]], v.Minor()), v.Minor(); gate[2] == "false" {
				m.gateOff[gate[1]] = append(m.gateOff[gate[1]], v.Minor())
			}
		}
	}
	for _, v := range all {
		if err := m.add(v); err != nil {
			return fmt.Errorf("the schemas of %s: %w", v, err)
		}
	}
	var lines []string
	for name, definition := range m.definitions {
		for member, property := range definition.Properties {
			property.History = m.history(name, m.lives[name][member], all[len(all)-1].Minor())
		}
		if strings.HasSuffix(name, "List") || strings.HasSuffix(name, "Status") && len(definition.Kinds) == 0 || strings.Contains(name, ".meta.v1.") && len(definition.Kinds) > 0 {
			continue // Nobody applies these.
		}
		text, err := json.Marshal(definition, json.Deterministic(true), json.OmitZeroStructFields(true))
		if err != nil {
			return err
		}
		lines = append(lines, strings.NewReplacer("#/definitions/", "", "io.k8s.api.", "").Replace(fmt.Sprintf("%q:%s", name, text)))
	}
	return writeLines("schemas.json", `{"definitions":{`, lines, "}}")
}

var (
	capitalWord = regexp.MustCompile(`\b([A-Z]\w+)`)
	saysDefault = regexp.MustCompile(`(?i)\bdefault(s to| is| value is)`)
)

func (m *merger) add(v *version.Version) error {
	source, err := sourceOf(v)
	if err != nil {
		return err
	}
	swagger, err := fs.ReadFile(source, swaggerFile)
	if err != nil {
		return err
	}
	definitions, err := schema.ParseOpenAPI(swagger)
	if err != nil {
		return err
	}
	var described struct {
		Definitions map[string]struct {
			Properties map[string]struct{ Description string }
		}
	}
	if err := readJSON(source, swaggerFile, &described); err != nil {
		return err
	}
	tags, err := gateTags(v)
	if err != nil {
		return err
	}
	m.followRenames(definitions)
	for name, definition := range definitions {
		if m.lives[name] == nil {
			m.lives[name] = map[string]*fieldLife{}
		}
		for member := range definition.Properties {
			life, description := m.lives[name][member], described.Definitions[name].Properties[member].Description
			if life == nil {
				life = &fieldLife{first: v.Minor(), added: m.lastSeen[name] > 0}
				life.mentioned = slices.DeleteFunc(matches(capitalWord, description), func(word string) bool { return !life.added || m.gateSince[word] != life.first })
			}
			for _, gate := range tags[name+"."+member] {
				if m.gateSince[gate] <= life.first {
					life.gates = append(life.gates, gate)
				}
			}
			life.last, life.defaulted, m.lives[name][member] = v.Minor(), life.defaulted || saysDefault.MatchString(description), life
		}
		if earlier := m.definitions[name]; earlier != nil && len(earlier.Properties) > 0 && definition.Properties != nil {
			maps.Copy(earlier.Properties, definition.Properties)
			definition.Properties = earlier.Properties
		}
		m.definitions[name], m.lastSeen[name] = definition, v.Minor()
	}
	drops, err := gatedDrops(source)
	for dropped := range drops {
		if !m.drops[dropped] {
			m.drops[dropped] = true
			m.attribute(dropped, v.Minor())
		}
	}
	return err
}

// attribute gives a gate to the fields of that name that came with the code that drops them. Where a gate was
// renamed none did, and it goes to those whose own gate has ended.
func (m *merger) attribute(dropped drop, minor uint) {
	var namesakes []*fieldLife
	types := map[string]bool{}
	for name, fields := range m.lives {
		for member, life := range fields {
			if strings.ToLower(member) == dropped.field {
				namesakes, types[path.Ext(name)] = append(namesakes, life), true
			}
		}
	}
	for _, life := range namesakes {
		renamed := slices.ContainsFunc(life.gates, func(gate string) bool {
			return m.gateLast[gate] == minor-1 && slices.Contains(m.gateOff[gate], minor-1)
		})
		// All fields of a new type are new, so there only a name that no other type has will do.
		if life.first == minor && (life.added || len(types) == 1) || renamed {
			life.gates = append(life.gates, dropped.gate)
		}
	}
}

// followRenames hands a type's history on to the new one that a field was changed to.
func (m *merger) followRenames(definitions schema.Definitions) {
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		for _, member := range slices.Sorted(maps.Keys(definitions[name].Properties)) {
			before, _ := m.definitions[name].Member(member)
			renamed := definitions[name].Properties[member].Target()
			if before == nil || renamed == "" || m.lives[renamed] != nil || m.definitions[before.Target()] == nil {
				continue
			}
			m.lives[renamed], m.lastSeen[renamed] = map[string]*fieldLife{}, m.lastSeen[before.Target()]
			m.definitions[renamed] = &schema.Type{Properties: map[string]*schema.Type{}}
			for inherited, life := range m.lives[before.Target()] {
				m.lives[renamed][inherited], m.definitions[renamed].Properties[inherited] = new(*life), new(*m.definitions[before.Target()].Properties[inherited])
			}
		}
	}
}

func (m *merger) history(name string, life *fieldLife, newest uint) (history schema.History) {
	if life.added {
		history.Since = life.first
	}
	if life.last < m.lastSeen[name] {
		history.Until = life.last + 1
	}
	if len(life.gates) == 0 { // Its drop is spelt in a way that gatedDrops does not follow.
		life.gates = life.mentioned
	}
	var lastOff uint
	for _, gate := range release.NewWords(life.gates...) {
		if off := m.gateOff[gate]; len(off) > 0 && slices.Max(off) >= max(life.first, lastOff+1) {
			history.Gate, lastOff = gate, slices.Max(off)
		}
	}
	if lastOff > 0 && lastOff < min(newest, life.last) {
		history.Enabled = lastOff + 1
	}
	history.Defaulted = life.defaulted && history.Recent()
	return history
}

var protoLine = regexp.MustCompile(`(?m)^message (\w+) |^\s*// \+featureGate=([\w,]+)|^  (?:optional|repeated|map<).* (\w+) = \d+;`)

// inlined maps the messages that OpenAPI has no type for to the type that holds their fields.
var inlined = map[string]string{"VolumeSource": "Volume", "PersistentVolumeSource": "PersistentVolumeSpec", "ProbeHandler": "Probe"}

// gateTags returns the gates that each field of k8s.io/api is tagged with, by definition and field.
func gateTags(v *version.Version) (map[string][]string, error) {
	source, err := stagingModule("api", v)
	if err != nil {
		return nil, err
	}
	tags := map[string][]string{}
	files, _ := fs.Glob(source, "*/*/generated.proto") // The pattern is valid.
	for _, file := range files {
		text, err := fs.ReadFile(source, file)
		if err != nil {
			return nil, err
		}
		var message string
		var gates []string
		for _, line := range protoLine.FindAllStringSubmatch(string(text), -1) {
			switch {
			case line[1] != "":
				message, gates = "io.k8s.api."+strings.ReplaceAll(strings.TrimSuffix(file, "generated.proto"), "/", ".")+cmp.Or(inlined[line[1]], line[1]), nil
			case line[2] != "":
				gates = append(gates, strings.Split(line[2], ",")...)
			default:
				tags[message+"."+line[3]], gates = gates, nil
			}
		}
	}
	return tags, nil
}
