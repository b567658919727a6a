{{- /* The store has one pod, so a budget for it could only stop nodes from draining. */}}
{{- range $name := list "frontier" "worker" "scanpool" (ternary "renderer" "" .Values.renderer.enabled) (ternary "nats" "" (empty .Values.nats.url)) | compact }}
{{- $this := dict "root" $ "name" $name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: {{ ternary 1 "25%" (has $name (list "frontier" "nats")) }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "baleen.selector" $this | nindent 6 }}
{{- end }}
