//go:build slow

package chart

import (
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"baleen/internal/testkit/binaries"
	"baleen/internal/testkit/proc"
)

// cluster runs a release's pods as processes on loopback. A pod gets the command, environment
// and files that were rendered, with only addresses and mount paths changed.
type cluster struct {
	t       *testing.T
	release release
	// data holds the ConfigMaps and Secrets, by "configmap/NAME" and "secret/NAME".
	data map[string]map[string]string
	// outside pairs the addresses of servers outside the release with those that stand in for them.
	outside []string
	pods    map[string][]*pod
	client  *http.Client
	started int
}

type pod struct {
	*proc.Process
	workload
	// ports are held until the pod starts.
	ports map[int32]net.Listener
}

func newCluster(t *testing.T, r release) *cluster {
	c := &cluster{
		t:       t,
		release: r,
		data:    map[string]map[string]string{},
		pods:    map[string][]*pod{},
		client:  &http.Client{Timeout: time.Minute},
	}
	for _, configMap := range all[*corev1.ConfigMap](r) {
		c.data["configmap/"+configMap.Name] = configMap.Data
	}
	for _, secret := range all[*corev1.Secret](r) {
		c.data["secret/"+secret.Name] = map[string]string{}
		for key, value := range secret.Data {
			// NATS would read this start as a number, if the chart did not quote it.
			c.data["secret/"+secret.Name][key] = "1k" + string(value)
		}
	}
	for component, w := range r.workloads() {
		for i := range *w.replicas {
			p := &pod{workload: w, ports: map[int32]net.Listener{}}
			p.name = fmt.Sprint(w.name, "-", i)
			for _, port := range w.container().Ports {
				p.ports[port.ContainerPort] = proc.Listen(t)
				t.Cleanup(func() { _ = p.ports[port.ContainerPort].Close() })
			}
			c.pods[component] = append(c.pods[component], p)
		}
	}
	return c
}

func (c *cluster) value(object, key string) string {
	value, ok := c.data[object][key]
	if !ok {
		c.t.Fatalf("%s has no key %s", object, key)
	}
	return value
}

func (c *cluster) secret(key string) string { return c.value("secret/baleen", key) }

// start runs the pods of some components, and returns when their probes pass.
func (c *cluster) start(components ...string) {
	for _, component := range components {
		for _, p := range c.pods[component] {
			c.run(p)
		}
	}
	for _, component := range components {
		for _, p := range c.pods[component] {
			for _, probe := range []*corev1.Probe{
				p.container().StartupProbe, p.container().ReadinessProbe, p.container().LivenessProbe,
			} {
				proc.Await(c.t, p.name+probe.HTTPGet.Path, func() bool { return c.passes(p, probe.HTTPGet) })
			}
		}
	}
}

func (c *cluster) run(p *pod) {
	container, root := p.container(), c.t.TempDir()
	pairs := slices.Concat(c.outside, c.names())
	for port, listener := range p.ports {
		pairs = append(pairs, fmt.Sprint("0.0.0.0:", port), listener.Addr().String())
	}
	for _, mount := range container.VolumeMounts {
		pairs = append(pairs, mount.MountPath, filepath.Join(root, mount.Name))
		must(c.t, os.Mkdir(filepath.Join(root, mount.Name), 0o700))
	}
	local := strings.NewReplacer(append(pairs, "bind=0.0.0.0", "bind=127.0.0.1")...).Replace
	for _, volume := range p.Spec.Volumes {
		for path, content := range c.files(volume, local) {
			must(c.t, os.WriteFile(filepath.Join(root, volume.Name, path), []byte(content), 0o600))
		}
	}

	env := environment(p.workload, func(from *corev1.EnvVarSource) string {
		if from.FieldRef != nil {
			return p.name
		}
		return c.value("secret/"+from.SecretKeyRef.Name, from.SecretKeyRef.Key)
	})
	environ := []string{"PATH=" + os.Getenv("PATH"), "TMPDIR=" + root, "HOME=" + root}
	for name, value := range env {
		environ = append(environ, name+"="+local(value))
	}
	var argv []string
	for _, arg := range slices.Concat(container.Command, container.Args) {
		argv = append(argv, local(expand(arg, env)))
	}
	if strings.Contains(fmt.Sprint(argv, environ), "."+namespace+".svc") {
		c.t.Fatalf("%s names an address that no Service gives: %v", p.name, environ)
	}
	if container.Name == "seaweedfs" {
		proc.Find(c.t, "weed")
		argv = append(argv, weedPorts(c.t, p.ports[8333])...)
	} else {
		argv[0] = binaries.Path(c.t, argv[0])
	}
	for _, listener := range p.ports {
		must(c.t, listener.Close())
	}
	p.Process = proc.Start(c.t, environ, argv...)
	c.started++
}

// weedPorts moves SeaweedFS off its usual ports, which in a pod it has to itself.
func weedPorts(t *testing.T, s3 net.Listener) []string {
	flags := []string{fmt.Sprint("-s3.port=", s3.Addr().(*net.TCPAddr).Port)}
	others := []string{
		"s3.port.grpc",
		"master.port",
		"master.port.grpc",
		"volume.port",
		"volume.port.grpc",
		"filer.port",
		"filer.port.grpc",
	}
	for i, address := range proc.Addresses(t, len(others)) {
		flags = append(flags, "-"+others[i]+"="+strings.TrimPrefix(address, "127.0.0.1:"))
	}
	return flags
}

// names pairs each address that the Services give with a loopback one. Callers are spread over a Service's pods.
func (c *cluster) names() (pairs []string) {
	for _, service := range all[*corev1.Service](c.release) {
		host := service.Name + "." + namespace + ".svc"
		pods := slices.DeleteFunc(slices.Concat(slices.Collect(maps.Values(c.pods))...), func(p *pod) bool {
			return !labels.SelectorFromSet(service.Spec.Selector).Matches(labels.Set(p.Labels))
		})
		chosen := pods[c.started%len(pods)]
		if service.Spec.ClusterIP != corev1.ClusterIPNone {
			pairs = append(
				pairs,
				fmt.Sprint(host, ":", service.Spec.Ports[0].Port),
				chosen.address(service.Spec.Ports[0].TargetPort),
			)
			continue
		}
		for port, listener := range chosen.ports {
			pairs = append(pairs, fmt.Sprint(host, ":", port), listener.Addr().String())
			for _, p := range pods {
				pairs = append(pairs, fmt.Sprint(p.name, ".", host, ":", port), p.ports[port].Addr().String())
			}
		}
	}
	return pairs
}

func sources(volume corev1.Volume) []corev1.VolumeProjection {
	if volume.Projected == nil {
		return nil
	}
	return volume.Projected.Sources
}

func (c *cluster) files(volume corev1.Volume, local func(string) string) map[string]string {
	files := map[string]string{}
	for _, source := range sources(volume) {
		if source.ConfigMap != nil {
			for path, content := range c.data["configmap/"+source.ConfigMap.Name] {
				files[path] = local(content)
			}
			continue
		}
		for _, item := range source.Secret.Items {
			files[item.Path] = c.value("secret/"+source.Secret.Name, item.Key)
		}
	}
	return files
}

func environment(w workload, lookUp func(*corev1.EnvVarSource) string) map[string]string {
	env := map[string]string{}
	for _, variable := range w.container().Env {
		if env[variable.Name] = expand(variable.Value, env); variable.ValueFrom != nil {
			env[variable.Name] = lookUp(variable.ValueFrom)
		}
	}
	return env
}

// expand does what the kubelet does with $(NAME) and $$.
func expand(text string, env map[string]string) string {
	return regexp.MustCompile(`\$\$|\$\(\w+\)`).ReplaceAllStringFunc(text, func(reference string) string {
		if value, ok := env[strings.Trim(reference, "$()")]; ok {
			return value
		}
		return strings.Replace(reference, "$$", "$", 1)
	})
}

func (p *pod) address(port intstr.IntOrString) string {
	ports := p.container().Ports
	i := slices.IndexFunc(ports, func(candidate corev1.ContainerPort) bool { return candidate.Name == port.StrVal })
	return p.ports[ports[i].ContainerPort].Addr().String()
}

func (c *cluster) passes(p *pod, probe *corev1.HTTPGetAction) bool {
	select {
	case <-p.Exited():
		c.t.Fatalf("%s has exited", p.name)
	default:
	}
	scheme := "http://"
	if probe.Scheme == corev1.URISchemeHTTPS {
		scheme = "https://"
	}
	status, _ := c.call(http.MethodGet, scheme+p.address(probe.Port)+probe.Path, "", "")
	return status == http.StatusOK
}

// call returns status 0 when the server does not answer.
func (c *cluster) call(method, url, token, body string) (status int, reply string) {
	request, err := http.NewRequestWithContext(c.t.Context(), method, url, strings.NewReader(body))
	must(c.t, err)
	if token != "" {
		request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}
	}
	response, err := c.client.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}
