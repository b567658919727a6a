{{/* A pod's metadata and spec, up to its containers. It also takes more annotations. */}}
{{- define "baleen.pod" -}}
{{- $own := get .root.Values .name -}}
metadata:
  labels:
    {{- include "baleen.selector" . | nindent 4 }}
    {{- with $own.podLabels }}{{ toYaml . | nindent 4 }}{{ end }}
  {{- with merge dict (.annotations | default dict) ($own.podAnnotations | default dict) }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  automountServiceAccountToken: false
  # Service links would add variables that start with BALEEN_.
  enableServiceLinks: false
  securityContext:
    runAsNonRoot: true
    seccompProfile: {{ $own.seccompProfile | default (dict "type" "RuntimeDefault") | toJson }}
    {{- with .root.Values.runAs }}
    runAsUser: {{ int . }}
    runAsGroup: {{ int . }}
    fsGroup: {{ int . }}
    fsGroupChangePolicy: OnRootMismatch
    {{- end }}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: kubernetes.io/hostname
      whenUnsatisfiable: ScheduleAnyway
      labelSelector:
        matchLabels: {{- include "baleen.selector" . | nindent 10 }}
  {{- with .root.Values.imagePullSecrets }}
  imagePullSecrets: {{- toYaml . | nindent 4 }}
  {{- end }}
  {{- with pick $own "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end }}

{{/* What all containers have in common. */}}
{{- define "baleen.container" -}}
name: {{ .name }}
resources: {{- toYaml (get .root.Values .name).resources | nindent 2 }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
{{- end }}

{{/* GOMEMLIMIT, a share of the container's limit. Workers and scan pools leave most to their child processes. */}}
{{- define "baleen.memoryEnv" -}}
{{- $limit := (get .root.Values .name).resources.limits.memory -}}
{{- $unit := regexFind "[A-Za-z]+$" $limit -}}
{{- $bytes := mulf (trimSuffix $unit $limit) (get (dict "M" 1e6 "G" 1e9 "Mi" 1048576 "Gi" 1073741824) $unit) -}}
{name: GOMEMLIMIT, value: {{ divf (mulf $bytes (get (dict "worker" 0.4 "scanpool" 0.25 "renderer" 0.25) .name | default 0.8)) 1048576 | int }}MiB}
{{- end }}

{{/* A source of a projected volume. It takes (list SECRET KEY PATH), and is empty without a Secret. */}}
{{- define "baleen.file" -}}
{{- if first . }}
- secret: {name: {{ first . | quote }}, items: [{key: {{ index . 1 }}, path: {{ last . }}}]}
{{- end }}
{{- end }}
