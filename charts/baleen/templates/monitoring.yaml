{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.podMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {{- include "baleen.metadata" (dict "root" . "labels" $monitoring.labels) | nindent 2 }}
spec:
  selector: {{- include "baleen.services" . | nindent 4 }}
  podMetricsEndpoints: [{port: http, path: /metrics, interval: 15s}]
{{- end }}
{{- if $monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "baleen.metadata" (dict "root" . "labels" $monitoring.labels) | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | replace "job=\"baleen\"" (include "baleen.job" .) | fromYaml | toYaml | nindent 2 }}
{{- end }}
{{- if $monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "baleen.metadata" (dict "root" . "suffix" "dashboard" "labels" (dict "grafana_dashboard" "1")) | nindent 2 }}
data:
  baleen.json: | {{- .Files.Get "files/dashboard.json" | trim | nindent 4 }}
{{- end }}
