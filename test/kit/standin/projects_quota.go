package standin

import (
	"maps"
	"math/big"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// amount is a Kubernetes quantity.
type amount struct {
	value  *big.Rat
	binary bool
}

// amounts is a quota or a container limit, by field. An extended resource stands under "extended.<name>".
type amounts map[string]amount

var quantityForm = regexp.MustCompile(`^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d{1,2})?)([KMGTPE]i|[numkMGTPE])?$`)

// unit returns the value of a suffix.
func unit(suffix string) *big.Rat {
	if letter, binary := strings.CutSuffix(suffix, "i"); binary {
		return new(big.Rat).SetInt64(1 << (10 * (strings.Index("KMGTPE", letter) + 1)))
	}
	exponent := map[string]string{"n": "-9", "u": "-6", "m": "-3", "": "0", "k": "3", "M": "6", "G": "9", "T": "12", "P": "15", "E": "18"}[suffix]
	value, _ := new(big.Rat).SetString("1e" + exponent)
	return value
}

// String is Kubernetes' canonical form: the largest unit that leaves a whole number.
func (a amount) String() string {
	suffixes := []string{"E", "P", "T", "G", "M", "k", "", "m", "u", "n"}
	if a.binary {
		suffixes = []string{"Ei", "Pi", "Ti", "Gi", "Mi", "Ki", "", "m"}
	}
	for _, suffix := range suffixes {
		if n := new(big.Rat).Quo(a.value, unit(suffix)); n.IsInt() && n.Sign() != 0 {
			return n.Num().String() + suffix
		}
	}
	return "0"
}

// amountsOf parses a limit. Rancher answers 500 for a quantity that it cannot parse.
func amountsOf(limit object) (amounts, *reply) {
	flat := maps.Clone(limit)
	for name, value := range child(limit, "extended") {
		flat["extended."+name] = value
	}
	out := amounts{}
	for name := range flat {
		if text(flat, name) == "" {
			continue
		}
		match := quantityForm.FindStringSubmatch(text(flat, name))
		if match == nil {
			return nil, failure(http.StatusInternalServerError, "ServerError", "quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'")
		}
		value, _ := new(big.Rat).SetString(match[1])
		out[name] = amount{value.Mul(value, unit(match[2])), strings.HasSuffix(match[2], "i")}
	}
	return out, nil
}

func (a amounts) add(more amounts, sign int64) {
	for name, other := range more {
		sum := new(big.Rat).Mul(other.value, big.NewRat(sign, 1))
		if own, has := a[name]; has {
			sum.Add(sum, own.value)
		}
		a[name] = amount{sum, other.binary || a[name].binary}
	}
}

// exceeding lists the fields that are above the limit, as in "pods=5".
func (a amounts) exceeding(limit amounts) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if most, limited := limit[name]; limited && a[name].value.Cmp(most.value) > 0 {
			fields = append(fields, name+"="+a[name].String())
		}
	}
	return strings.Join(fields, ",")
}

// claim is what a namespace takes of its project's quota: its own, or else the default.
func claim(namespace object, project *record) amounts {
	own, _ := amountsOf(child(namespace, "resourceQuota", "limit"))
	if len(own) == 0 {
		own, _ = amountsOf(child(project.obj, "namespaceDefaultResourceQuota", "limit"))
	}
	return own
}

func quotaOf(project *record) amounts {
	if project == nil {
		return nil
	}
	limit, _ := amountsOf(child(project.obj, "resourceQuota", "limit"))
	return limit
}

func (w *world) namespacesOf(project *record) []*record {
	return slices.DeleteFunc(w.find(text(project.obj, "clusterId"), "namespace", "projectId", project.id), func(r *record) bool { return r.removing })
}

// checkQuota is validateResourceQuota in pkg/api/norman/store/namespace/store.go. It takes the default for a body with
// no quota, in an update too. It counts the namespaces that show one, so those that still wait for the default all pass.
func (c *call) checkQuota(project *record, next object) *reply {
	limit := quotaOf(project)
	// The schema has dropped an extended quota by now.
	prune(c.body, "resourceQuota.limit.extended")
	own, refusal := amountsOf(child(c.body, "resourceQuota", "limit"))
	if refusal != nil || len(limit) == 0 {
		return refusal
	}
	if c.body["resourceQuota"] != nil && !slices.Equal(slices.Sorted(maps.Keys(own)), slices.Sorted(maps.Keys(limit))) {
		return invalidField("MissingRequired", "resourceQuota", "does not have all fields defined on a project quota")
	}
	used := claim(c.body, project)
	for _, other := range c.find(c.cluster, "namespace", "projectId", project.id) {
		shown := clone(child(other.obj, "resourceQuota", "limit"))
		delete(shown, "extended")
		if held, _ := amountsOf(shown); other.id != next["name"] {
			used.add(held, 1)
		}
	}
	if over := used.exceeding(limit); over != "" {
		return invalidField("MaxLimitExceeded", "resourceQuota", "exceeds projectLimit on fields: "+over)
	}
	return nil
}

// validateQuota is the controller's check. It counts every namespace, so one too many fails all that are new.
func (w *world) validateQuota(r, project *record) {
	total := amounts{}
	for _, namespace := range w.namespacesOf(project) {
		total.add(claim(namespace.obj, project), 1)
	}
	if over := total.exceeding(quotaOf(project)); over != "" {
		w.setNamespaceStatus(r.obj, quotaValidated, "False", "Resource quota ["+over+"] exceeds project limit")
		return
	}
	w.setNamespaceStatus(r.obj, quotaValidated, "True", "")
}

// revalidateQuotas gives the namespaces whose quota failed another chance, after their project changed.
func (w *world) revalidateQuotas(project *record) {
	for _, namespace := range w.namespacesOf(project) {
		if quotaStatus(namespace.obj) == "False" {
			w.validateQuota(namespace, project)
			w.save(namespace)
		}
	}
	w.countUsage(project)
}

// countUsage sets usedLimit from the namespaces whose quota is valid.
func (w *world) countUsage(project *record) {
	if len(quotaOf(project)) == 0 {
		return
	}
	total, used := amounts{}, object{}
	for _, namespace := range w.namespacesOf(project) {
		if quotaStatus(namespace.obj) == "True" {
			total.add(claim(namespace.obj, project), 1)
		}
	}
	for name, sum := range total {
		if resource, extended := strings.CutPrefix(name, "extended."); extended {
			ensure(used, "extended")[resource] = sum.String()
		} else {
			used[name] = sum.String()
		}
	}
	ensure(project.obj, "resourceQuota")["usedLimit"] = used
	w.save(project)
}
