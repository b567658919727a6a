//go:build slow

package chart

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"testing"

	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// endpoint is a pod, or an address outside the cluster.
type endpoint struct {
	namespace string
	labels    labels.Set
	address   netip.Addr
}

func TestNetworkPoliciesOpenOnlyTheNeededPaths(t *testing.T) {
	t.Parallel()
	const (
		dns    = "frontier>dns:53 worker>dns:53 scanpool>dns:53 "
		nats   = "nats>dns:53 nats>nats:6222 frontier>nats:4222 worker>nats:4222 scanpool>nats:4222 "
		web    = "worker>8.8.8.8:* worker>2606:4700::1:* "
		people = "agent>frontier:8787 prometheus>frontier:8787 prometheus>worker:8787 prometheus>scanpool:8787 "
	)
	for variant, want := range map[string]string{
		"default":  dns + nats + web + people + "frontier>seaweedfs:8333 agent>seaweedfs:8333",
		"hpa":      dns + nats + web + "frontier>seaweedfs:8333 worker>10.9.0.1:*",
		"external": dns + web + people + "frontier>10.1.0.1:4222 worker>10.1.0.1:4222 scanpool>10.1.0.1:4222 frontier>10.2.0.1:443",
	} {
		if got, want := openPaths(t, render(t, variant)), slices.Sorted(strings.FieldsSeq(want)); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %v\nwant %v", variant, got, want)
		}
	}
}

// openPaths works out which connections to and from the release's pods the policies allow.
func openPaths(t *testing.T, r release) (paths []string) {
	ports := []int{53, 443, 4222, 6222, 8222, 8333, 8787, 8888, 9333, 18333}
	ours := r.workloads()
	ends := map[string]endpoint{
		"agent": {
			namespace: namespace,
		},
		"stranger":   {namespace: "other"},
		"prometheus": {namespace: "monitoring"},
		"dns":        {namespace: "kube-system"},
	}
	for _, address := range []string{
		"8.8.8.8", "2606:4700::1", "10.1.0.1", "10.2.0.1", "10.9.0.1", "192.168.1.1", "169.254.169.254", "100.100.100.200",
		"fd00:ec2::254",
	} {
		ends[address] = endpoint{address: netip.MustParseAddr(address)}
	}
	for component, w := range ours {
		ends[component] = endpoint{namespace: namespace, labels: w.Labels}
	}
	for from := range ends {
		for to := range ends {
			var open []string
			for _, port := range ports {
				if (ours[from].name != "" || ours[to].name != "") && connects(t, r, ends[from], ends[to], port) {
					open = append(open, from+">"+to+":"+strconv.Itoa(port))
				}
			}
			if len(open) == len(ports) {
				open = []string{from + ">" + to + ":*"}
			}
			paths = append(paths, open...)
		}
	}
	slices.Sort(paths)
	return paths
}

// connects relies on each pod having at most one policy, for both directions.
func connects(t *testing.T, r release, from, to endpoint, port int) bool {
	for _, policy := range all[*networkingv1.NetworkPolicy](r) {
		governed := networkingv1.NetworkPolicyPeer{PodSelector: &policy.Spec.PodSelector}
		out := slices.ContainsFunc(
			policy.Spec.Egress,
			func(rule networkingv1.NetworkPolicyEgressRule) bool { return to.fits(t, rule.To, rule.Ports, port) },
		)
		in := slices.ContainsFunc(policy.Spec.Ingress, func(rule networkingv1.NetworkPolicyIngressRule) bool {
			return from.fits(t, rule.From, rule.Ports, port)
		})
		if len(policy.Spec.PolicyTypes) == 2 && (from.is(t, governed) && !out || to.is(t, governed) && !in) {
			return false
		}
	}
	return true
}

func (e endpoint) fits(
	t *testing.T,
	peers []networkingv1.NetworkPolicyPeer,
	ports []networkingv1.NetworkPolicyPort,
	port int,
) bool {
	isPeer := func(peer networkingv1.NetworkPolicyPeer) bool { return e.is(t, peer) }
	isPort := func(p networkingv1.NetworkPolicyPort) bool { return p.Port == nil || p.Port.IntValue() == port }
	return (len(peers) == 0 || slices.ContainsFunc(peers, isPeer)) &&
		(len(ports) == 0 || slices.ContainsFunc(ports, isPort))
}

func (e endpoint) is(t *testing.T, peer networkingv1.NetworkPolicyPeer) bool {
	if block := peer.IPBlock; block != nil {
		inside := func(cidr string) bool { return netip.MustParsePrefix(cidr).Contains(e.address) }
		return inside(block.CIDR) && !slices.ContainsFunc(block.Except, inside)
	}
	matches := func(selector *metav1.LabelSelector, set labels.Set) bool {
		s, err := metav1.LabelSelectorAsSelector(selector)
		must(t, err)
		return s.Matches(set)
	}
	inNamespace := e.namespace == namespace
	if peer.NamespaceSelector != nil {
		inNamespace = e.namespace != "" &&
			matches(peer.NamespaceSelector, labels.Set{"kubernetes.io/metadata.name": e.namespace})
	}
	return inNamespace && (peer.PodSelector == nil || matches(peer.PodSelector, e.labels))
}
