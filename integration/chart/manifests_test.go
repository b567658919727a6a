//go:build slow

package chart

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"baleen/internal/config"
)

const composeFile = "../../deploy/compose.yaml"

var services = []string{"frontier", "worker", "scanpool"}

func TestEveryVariantLintsDecodesAndKeepsTheRules(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("testdata/*.yaml")
	for _, file := range files {
		variant := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(variant, func(t *testing.T) {
			if output, ok := helm(t, variant, "lint", "--strict"); !ok {
				t.Error(output)
			}
			r := render(t, variant)
			for component, w := range r.workloads() {
				checkRestricted(t, w)
				checkSecrets(t, component, w)
			}
			for _, service := range services {
				checkSettings(t, r.workloads()[service])
			}
		})
	}
}

func checkRestricted(t *testing.T, w workload) {
	pod, c := w.Spec.SecurityContext, w.container().SecurityContext
	if !*pod.RunAsNonRoot || pod.SeccompProfile.Type != corev1.SeccompProfileTypeRuntimeDefault ||
		*c.AllowPrivilegeEscalation || !*c.ReadOnlyRootFilesystem || !slices.Contains(c.Capabilities.Drop, "ALL") ||
		*w.Spec.AutomountServiceAccountToken || *w.Spec.EnableServiceLinks {
		t.Errorf("%s is not confined", w.name)
	}
}

// checkSecrets holds each pod to the keys of Secrets that it needs.
func checkSecrets(t *testing.T, component string, w workload) {
	allowed := regexp.MustCompile(map[string]string{
		"frontier":  `^(nats-frontier-password|frontier\.creds|seal-key|session-secret|(api|viewer)-token|s3-.*|AWS_.*|credentials|.*\.crt|tls\.key)$`,
		"worker":    `^(nats-worker-password|worker\.creds|seal-key|.*\.crt|tls\.key)$`,
		"scanpool":  `^(nats-scanpool-password|scanpool\.creds|.*\.crt|tls\.key)$`,
		"nats":      `^(nats-.*|.*\.crt|tls\.key)$`,
		"seaweedfs": `^(s3-.*|agents-.*|tls\..*)$`,
	}[component])
	var keys []string
	for _, variable := range w.container().Env {
		if variable.ValueFrom != nil && variable.ValueFrom.SecretKeyRef != nil {
			keys = append(keys, variable.ValueFrom.SecretKeyRef.Key)
		}
	}
	for _, volume := range w.Spec.Volumes {
		for _, source := range sources(volume) {
			if source.Secret != nil {
				keys = append(keys, source.Secret.Items[0].Key)
			}
		}
	}
	if extra := slices.DeleteFunc(keys, allowed.MatchString); len(extra) > 0 {
		t.Errorf("%s is given %v", w.name, extra)
	}
}

func checkSettings(t *testing.T, w workload) {
	var environ []string
	seen := map[string]bool{}
	for _, variable := range w.container().Env {
		if seen[variable.Name] {
			t.Errorf("%s sets %s twice", w.name, variable.Name)
		}
		seen[variable.Name] = true
		checkNames(t, w.name, variable.Name)
		if variable.ValueFrom != nil {
			variable.Value = strings.Repeat(variable.Name, 4)
		}
		environ = append(environ, variable.Name+"="+variable.Value)
	}
	if _, err := config.Load(environ); err != nil {
		t.Errorf("%s: %v", w.name, err)
	}
}

func checkNames(t *testing.T, where, text string) {
	known := new(config.Settings).List()
	for _, name := range regexp.MustCompile(`BALEEN_[A-Z0-9_]+`).FindAllString(text, -1) {
		isStream := name == "BALEEN_JOBS"
		if !isStream && !slices.ContainsFunc(known, func(s config.Setting) bool { return s.Name == name }) {
			t.Errorf("%s names %s, which is no setting", where, name)
		}
	}
}

func TestOnlyFrontiersGetTheReviewersToken(t *testing.T) {
	t.Parallel()
	var got []string
	for component, w := range render(t, "default", "frontier.reviewerSecret=people").workloads() {
		for _, variable := range w.container().Env {
			if variable.Name == "BALEEN_REVIEWER_TOKEN" {
				secret := variable.ValueFrom.SecretKeyRef
				got = append(got, component+":"+secret.Name+"/"+secret.Key)
			}
		}
	}
	if !slices.Equal(got, []string{"frontier:people/reviewer-token"}) {
		t.Errorf("the token goes to %v", got)
	}
}

func TestEveryVariableNamedIsASetting(t *testing.T) {
	files, _ := filepath.Glob(chartDir + "/*/*")
	for _, file := range append(files, chartDir+"/values.yaml", composeFile, "../../docs/kubernetes.md",
		"../../docs/agents-access.md") {
		checkNames(t, file, readFile(t, file))
	}
}

func TestVersionsFollowTheModule(t *testing.T) {
	for file, want := range map[string]string{
		chartDir + "/Chart.yaml":  `appVersion: "` + config.Version + `"`,
		chartDir + "/values.yaml": "nats:" + server.VERSION + "-alpine",
		composeFile:               "nats:" + server.VERSION + "-alpine",
	} {
		if !strings.Contains(readFile(t, file), want) {
			t.Errorf("%s lacks %s", file, want)
		}
	}
}

func TestSettingsArriveAsTheyWereWritten(t *testing.T) {
	t.Parallel()
	env := environment(render(t, "hpa").workloads()["worker"], func(*corev1.EnvVarSource) string { return "" })
	for name, want := range map[string]string{
		"BALEEN_MAX_LINKS": "2000000", "BALEEN_IGNORE_ROBOTS": "false", "BALEEN_USER_AGENT": `Bot/1 (a: "b") $(GOMEMLIMIT)`,
		"BALEEN_LOG_LEVEL": "warn", "GOMEMLIMIT": "1024MiB",
	} {
		if env[name] != want {
			t.Errorf("%s is %q, want %q", name, env[name], want)
		}
	}
	for _, want := range []string{"baleen-frontier.crawl.svc:8787", "baleen-seaweedfs.crawl.svc:8333", "db.example:5432"} {
		if !slices.Contains(strings.Split(env["BALEEN_OWN_SERVICES"], ","), want) {
			t.Errorf("%s is not among the worker's own services", want)
		}
	}
}

func TestAnAutoscalerOwnsTheCountOfReplicas(t *testing.T) {
	t.Parallel()
	for _, variant := range []string{"hpa", "keda"} {
		r := render(t, variant)
		var targets string
		for _, hpa := range all[*autoscalingv2.HorizontalPodAutoscaler](r) {
			targets += `"` + hpa.Spec.ScaleTargetRef.Name + `"`
		}
		for _, object := range all[*customResource](r) {
			targets += string(object.Spec.Raw)
		}
		for _, w := range r.workloads() {
			if scaled := strings.Contains(
				targets,
				`"`+w.name+`"`,
			); scaled != (w.replicas == nil) ||
				scaled != regexp.MustCompile("worker|scanpool").MatchString(w.name) {
				t.Errorf("%s: %s has replicas %v, and is scaled: %v", variant, w.name, w.replicas, scaled)
			}
		}
	}
}

func TestValuesThatCannotWorkAreRefusedByName(t *testing.T) {
	t.Parallel()
	for set, want := range map[string]string{
		"worker.replica=3":                          "replica",
		"worker.resources.limits.memory=1gb":        "memory",
		"nats.replicas=2":                           "replicas",
		"settings.HOST_RPS=1":                       "HOST_RPS",
		"settings.BALEEN_NATS_URL=x":                "BALEEN_NATS_URL",
		"settings.BALEEN_API_TOKEN=x":               "existingSecret",
		"nats.url=nats://n:4222":                    "networkPolicy.natsEgress",
		"s3.endpoint=https://s3.example":            "networkPolicy.frontierEgress",
		"proxy.url=http://proxy.example:3128":       "networkPolicy.proxyEgress",
		"proxy.url=http://ann:secret@proxy.example": "proxy.credentialsSecret",
		"proxy.sendNames=true":                      "proxy.url",
		"nats.tls.caSecret=ca":                      "nats.tls.serverSecret",
		"settings.BALEEN_REVIEWER_TOKEN=t":          "frontier.reviewerSecret",
		"nats.credentialsSecret=c":                  "nats.url",
		"s3.keysSecret=k":                           "s3.endpoint",
		"s3.caSecret=ca":                            "seaweedfs.tlsSecret",
		"worker.autoscaling.mode=keda":              "monitoring.prometheusURL",
		"monitoring.alerts=true":                    "monitoring.podMonitor",
		"scanpool.autoscaling.minReplicas=99":       "maxReplicas",
		"seaweedfs.agentsTenant=*":                  "agentsTenant",
		"nats.url=nats://user:password@n.example:1": "url",
	} {
		if output, ok := helm(t, "default", "template", "baleen", "--set", set); ok || !strings.Contains(output, want) {
			t.Errorf("%s: want a refusal that names %s, got %.200s", set, want, output)
		}
	}
}
