{{- /* How values relate, which the schema cannot say in words. */ -}}
{{- $nats := .Values.nats }}{{ $s3 := .Values.s3 }}{{ $net := .Values.networkPolicy }}{{ $monitoring := .Values.monitoring }}
{{- if $nats.url }}
  {{- if and $net.enabled (not $net.natsEgress) }}{{ fail "nats.url needs networkPolicy.natsEgress, or no service can reach it" }}{{ end }}
  {{- if $nats.tls.serverSecret }}{{ fail "nats.tls.serverSecret is for the included NATS: leave it or nats.url empty" }}{{ end }}
{{- else }}
  {{- if $nats.credentialsSecret }}{{ fail "nats.credentialsSecret needs nats.url: the included NATS uses passwords" }}{{ end }}
  {{- if and (or $nats.tls.caSecret $nats.tls.clientSecret $nats.tls.serverSecret) (not (and $nats.tls.caSecret $nats.tls.serverSecret)) }}
    {{- fail "TLS on the included NATS needs both nats.tls.serverSecret and nats.tls.caSecret" }}
  {{- end }}
{{- end }}
{{- if $s3.endpoint }}
  {{- if and $net.enabled (not $net.frontierEgress) }}{{ fail "s3.endpoint needs networkPolicy.frontierEgress, or the frontier cannot reach it" }}{{ end }}
  {{- if and $s3.keysSecret $s3.credentialsFileSecret }}{{ fail "set only one of s3.keysSecret and s3.credentialsFileSecret" }}{{ end }}
{{- else if or $s3.keysSecret $s3.credentialsFileSecret }}
  {{- fail "s3.keysSecret and s3.credentialsFileSecret need s3.endpoint: the included store's keys are in the release's Secret" }}
{{- end }}
{{- if and $s3.caSecret (not (hasPrefix "https:" (include "baleen.s3Endpoint" .))) }}
  {{- fail "s3.caSecret needs an https s3.endpoint, or seaweedfs.tlsSecret" }}
{{- end }}
{{- $proxy := .Values.proxy }}
{{- if contains "@" $proxy.url }}{{ fail "proxy.url may hold no login: use proxy.credentialsSecret" }}{{ end }}
{{- if $proxy.url }}
  {{- if and $net.enabled (not $net.proxyEgress) }}{{ fail "proxy.url needs networkPolicy.proxyEgress, or no service can reach it" }}{{ end }}
{{- else if or $proxy.credentialsSecret $proxy.sendNames }}
  {{- fail "proxy.credentialsSecret and proxy.sendNames need proxy.url" }}
{{- end }}
{{- if and $monitoring.alerts (not $monitoring.podMonitor) }}{{ fail "monitoring.alerts needs monitoring.podMonitor" }}{{ end }}
{{- with .Values.renderer }}
  {{- if and .enabled .sandbox (eq .seccompProfile.type "RuntimeDefault") (not .runtimeClassName) }}
    {{- fail "Chromium's sandbox cannot start under RuntimeDefault: set renderer.seccompProfile or renderer.runtimeClassName" }}
  {{- end }}
{{- end }}
{{- range $name := list "worker" "scanpool" "renderer" }}
  {{- $scaling := (get $.Values $name).autoscaling }}
  {{- if and (eq $scaling.mode "keda") (not (and $monitoring.podMonitor $monitoring.prometheusURL)) }}
    {{- fail (print $name ".autoscaling.mode keda needs monitoring.podMonitor and monitoring.prometheusURL") }}
  {{- end }}
  {{- if gt (int $scaling.minReplicas) (int $scaling.maxReplicas) }}{{ fail (print $name ".autoscaling.minReplicas is above maxReplicas") }}{{ end }}
{{- end }}
