//go:build slow

// Package chart tests the Helm chart: what it renders, and the real programs on that.
package chart

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"baleen/internal/testkit/proc"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/json"
)

const (
	chartDir       = "../../charts/baleen"
	namespace      = "crawl"
	componentLabel = "app.kubernetes.io/component"
)

// helm runs a command on the chart, with the values of a variant in testdata. It returns the output, or the complaint.
func helm(t *testing.T, variant string, args ...string) (output string, ok bool) {
	t.Helper()
	values := filepath.Join("testdata", variant+".yaml")
	// go test reuses a result unless a file that the test itself looked at has changed.
	files, _ := filepath.Glob(chartDir + "/*/*")
	for _, file := range append(files, values) {
		_, _ = os.Stat(file)
	}
	var complaint strings.Builder
	cmd := exec.Command(
		proc.Find(t, "helm"),
		append(args, chartDir, "--namespace", namespace, "--kube-version", "1.27.0", "--values", values)...)
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return string(out) + complaint.String(), false
	}
	return string(out), true
}

// release is what the chart renders.
type release []runtime.Object

// render decodes strictly: an unknown kind, or an unknown or repeated field, fails the test.
func render(t *testing.T, variant string, set ...string) (r release) {
	t.Helper()
	args := []string{"template", "baleen"}
	for _, value := range set {
		args = append(args, "--set", value)
	}
	output, ok := helm(t, variant, args...)
	if !ok {
		t.Fatal(output)
	}
	scheme := runtime.NewScheme()
	kinds := runtime.NewSchemeBuilder(
		corev1.AddToScheme,
		appsv1.AddToScheme,
		autoscalingv2.AddToScheme,
		networkingv1.AddToScheme,
		policyv1.AddToScheme,
	)
	if err := kinds.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for kind, version := range map[string]string{
		"ScaledObject":   "keda.sh/v1alpha1",
		"PodMonitor":     "monitoring.coreos.com/v1",
		"PrometheusRule": "monitoring.coreos.com/v1",
	} {
		scheme.AddKnownTypeWithName((&metav1.TypeMeta{APIVersion: version, Kind: kind}).GroupVersionKind(), &customResource{})
	}
	decoder := json.NewSerializerWithOptions(
		json.DefaultMetaFactory,
		scheme,
		scheme,
		json.SerializerOptions{Yaml: true, Strict: true},
	)
	for document := range strings.SplitSeq(output, "\n---\n") {
		object, _, err := decoder.Decode([]byte(document), nil, nil)
		if err != nil {
			t.Fatalf("%v in\n%s", err, document)
		}
		r = append(r, object)
	}
	return r
}

// customResource is an object of KEDA or the Prometheus Operator, whose types are too heavy to import.
type customResource struct {
	metav1.PartialObjectMetadata `json:",inline"`
	Spec                         runtime.RawExtension `json:"spec"`
}

// all returns the objects of one type.
func all[T runtime.Object](r release) (objects []T) {
	for _, object := range r {
		if typed, ok := object.(T); ok {
			objects = append(objects, typed)
		}
	}
	return objects
}

// workload is a Deployment or a StatefulSet.
type workload struct {
	corev1.PodTemplateSpec
	name     string
	replicas *int32
}

// workloads returns them by component.
func (r release) workloads() map[string]workload {
	found := map[string]workload{}
	for _, d := range all[*appsv1.Deployment](r) {
		found[d.Labels[componentLabel]] = workload{d.Spec.Template, d.Name, d.Spec.Replicas}
	}
	for _, s := range all[*appsv1.StatefulSet](r) {
		found[s.Labels[componentLabel]] = workload{s.Spec.Template, s.Name, s.Spec.Replicas}
	}
	return found
}

func (w workload) container() corev1.Container { return w.Spec.Containers[0] }

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
