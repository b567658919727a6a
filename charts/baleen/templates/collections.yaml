{{- with .Values.collections }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "baleen.metadata" (dict "root" $ "name" "frontier") | nindent 2 }}
data:
  collections.yaml: | {{- toYaml (dict "collections" .) | nindent 4 }}
{{- end }}
