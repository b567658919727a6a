{{/* Templates about one component take (dict "root" $ "name" COMPONENT). */}}

{{/* The start of every object's name. It leaves room for a StatefulSet's suffixes. */}}
{{- define "baleen.name" -}}
{{- $name := ternary .Release.Name (print .Release.Name "-baleen") (contains "baleen" .Release.Name) | replace "." "-" -}}
{{- if gt (len $name) 40 -}}
{{- $name = print (trunc 33 $name) "-" (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name -}}
{{- end }}

{{- define "baleen.selector" -}}
app.kubernetes.io/name: baleen
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
{{- with .name }}
app.kubernetes.io/component: {{ . }}
{{- end }}
{{- end }}

{{- define "baleen.services" -}}
matchLabels: {{- include "baleen.selector" (dict "root" .) | nindent 2 }}
matchExpressions:
  - {key: app.kubernetes.io/component, operator: In, values: [frontier, worker, scanpool{{ if .Values.renderer.enabled }}, renderer{{ end }}]}
{{- end }}

{{/* The program that a service runs, which is also its NATS user. */}}
{{- define "baleen.program" -}}
{{ ternary "worker" .name (eq .name "renderer") }}
{{- end }}

{{/* An object's metadata. It also takes a suffix for the name, and more labels. */}}
{{- define "baleen.metadata" -}}
name: {{ list (include "baleen.name" .root) .name .suffix | compact | join "-" }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "baleen.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
  {{- with .labels }}{{ toYaml . | nindent 2 }}{{ end }}
{{- end }}

{{- define "baleen.host" -}}
{{ include "baleen.name" .root }}-{{ .name }}.{{ .root.Release.Namespace }}.svc
{{- end }}

{{- define "baleen.natsURL" -}}
{{- $scheme := ternary "nats" "tls" (empty .Values.nats.tls.serverSecret) -}}
{{ .Values.nats.url | default (printf "%s://%s:4222" $scheme (include "baleen.host" (dict "root" . "name" "nats"))) }}
{{- end }}

{{- define "baleen.s3Endpoint" -}}
{{- $scheme := ternary "http" "https" (empty .Values.seaweedfs.tlsSecret) -}}
{{ .Values.s3.endpoint | default (printf "%s://%s:8333" $scheme (include "baleen.host" (dict "root" . "name" "seaweedfs"))) }}
{{- end }}

{{/* The job label that the Prometheus Operator gives to what the PodMonitor finds. */}}
{{- define "baleen.job" -}}
job="{{ .Release.Namespace }}/{{ include "baleen.name" . }}"
{{- end }}

{{- define "baleen.secretName" -}}
{{ .Values.existingSecret | default (include "baleen.name" .) }}
{{- end }}

{{/* A variable from the release's Secret. It takes (list $ VARIABLE KEY). */}}
{{- define "baleen.secretEnv" -}}
{name: {{ index . 1 }}, valueFrom: {secretKeyRef: {name: {{ include "baleen.secretName" (first .) | quote }}, key: {{ last . }}}}}
{{- end }}
