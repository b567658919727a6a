//go:build slow

package chart

import (
	"slices"
	"strings"
	"testing"
)

func TestAProxyIsTheOnlyWayOutAndItsLoginComesFromASecret(t *testing.T) {
	t.Parallel()
	r := render(t, "default", "proxy.url=http://proxy.example:443", "proxy.credentialsSecret=proxy-login",
		"proxy.exceptions={.corp.example,10.20.0.0/16}", "proxy.sendNames=true",
		"networkPolicy.proxyEgress[0].to[0].ipBlock.cidr=10.9.0.1/32", "networkPolicy.proxyEgress[0].ports[0].port=443")
	outside := slices.DeleteFunc(openPaths(t, r), func(path string) bool { return !strings.ContainsAny(path, ".*") })
	if want := []string{"frontier>10.9.0.1:443", "worker>10.9.0.1:443"}; !slices.Equal(outside, want) {
		t.Errorf("the ways out are %v", outside)
	}
	for _, name := range []string{"frontier", "worker", "scanpool"} {
		var got, want []string
		for _, variable := range r.workloads()[name].Spec.Containers[0].Env {
			switch {
			case !strings.Contains(variable.Name, "PROXY"):
			case variable.ValueFrom == nil:
				got = append(got, variable.Name+"="+variable.Value)
			default:
				secret := variable.ValueFrom.SecretKeyRef
				got = append(got, variable.Name+"="+secret.Name+"/"+secret.Key)
			}
		}
		if name != "scanpool" {
			want = []string{
				"BALEEN_NO_PROXY=.corp.example,10.20.0.0/16", "BALEEN_PROXY=http://proxy.example:443",
				"BALEEN_PROXY_SEND_NAMES=true", "BALEEN_PROXY_PASSWORD=proxy-login/password",
				"BALEEN_PROXY_USER=proxy-login/username",
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %v", name, got)
		}
	}
}
