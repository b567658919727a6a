{{- $keys := list "api-token" "viewer-token" "session-secret" "seal-key" "nats-frontier-password" "nats-worker-password" "nats-scanpool-password" }}
{{- if not .Values.nats.url }}{{ $keys = append $keys "nats-route-password" }}{{ end }}
{{- if not .Values.s3.endpoint }}{{ $keys = concat $keys (list "s3-access-key" "s3-secret-key" "agents-access-key" "agents-secret-key") }}{{ end }}
{{- $stored := (lookup "v1" "Secret" .Release.Namespace (include "baleen.secretName" .)).data | default dict }}
{{- if not .Values.existingSecret }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "baleen.metadata" (dict "root" .) | nindent 2 }}
  annotations:
    # The store outlives the release, and holds logins under the seal key.
    helm.sh/resource-policy: keep
data:
  {{- range $keys }}
  {{ . }}: {{ get $stored . | default (randAlphaNum 40 | b64enc) | quote }}
  {{- end }}
{{- else if and $stored (not .Values.nats.url) }}
  {{- /* NATS reads these inside quotes and URLs, and keeps a final newline that the services drop. */}}
  {{- range $keys }}
    {{- if and (hasPrefix "nats-" .) (not (regexMatch "^[A-Za-z0-9._~=+-]+$" (get $stored . | b64dec))) }}
      {{- fail (printf "the Secret %s needs the key %s, of letters, digits and ._~=+- with no newline at its end" $.Values.existingSecret .) }}
    {{- end }}
  {{- end }}
{{- end }}
