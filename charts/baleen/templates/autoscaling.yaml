{{- $inHands := dict "worker" "baleen_jobs_in_hand" "scanpool" "baleen_scans_in_hand" }}
{{- if .Values.renderer.enabled }}{{ $_ := set $inHands "renderer" "baleen_renders_in_hand" }}{{ end }}
{{- range $name, $inHand := $inHands }}
{{- $ready := ternary "baleen_render_jobs_ready" "baleen_jobs_ready" (eq $name "renderer") }}
{{- $this := dict "root" $ "name" $name }}{{ $scaling := (get $.Values $name).autoscaling }}
{{- if eq $scaling.mode "hpa" }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "baleen.name" $ }}-{{ $name }}}
  minReplicas: {{ $scaling.minReplicas }}
  maxReplicas: {{ $scaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $scaling.cpuPercent }}}
{{- else if eq $scaling.mode "keda" }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {name: {{ include "baleen.name" $ }}-{{ $name }}}
  minReplicaCount: {{ $scaling.minReplicas }}
  maxReplicaCount: {{ $scaling.maxReplicas }}
  triggers:
    {{- /* Jobs ready add replicas. Work in hand keeps them, once they have emptied the queue. */}}
    {{- range $metric, $threshold := dict $ready $scaling.jobsReadyPerReplica $inHand $scaling.inHandPerReplica }}
    - type: prometheus
      metadata:
        serverAddress: {{ $.Values.monitoring.prometheusURL | quote }}
        query: {{ printf "sum(%s{%s})" $metric (include "baleen.job" $) | quote }}
        threshold: {{ int $threshold | quote }}
    {{- end }}
{{- end }}
{{- end }}
