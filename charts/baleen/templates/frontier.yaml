{{- $this := dict "root" . "name" "frontier" }}
apiVersion: v1
kind: Service
metadata:
  {{- include "baleen.metadata" $this | nindent 2 }}
  {{- with .Values.frontier.service.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.frontier.service.type }}
  selector: {{- include "baleen.selector" $this | nindent 4 }}
  ports: [{name: http, port: 8787, targetPort: http}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "baleen.metadata" $this | nindent 2 }}
  {{- with .Values.frontier.serviceAccountAnnotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
automountServiceAccountToken: false
