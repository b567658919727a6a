{{- if not .Values.s3.endpoint }}
{{- $this := dict "root" . "name" "seaweedfs" }}{{ $name := print (include "baleen.name" .) "-seaweedfs" }}
{{- $weed := .Values.seaweedfs }}{{ $script := .Files.Get "files/start-seaweedfs.sh" }}
{{- $policy := .Files.Get "files/agents-policy.json" | replace "baleen-default-" (print .Values.s3.prefix "-" $weed.agentsTenant "-") }}
{{- with .Values.s3.bucket }}
  {{- $policy = $.Files.Get "files/agents-policy-single-bucket.json" | replace "default/" (print $weed.agentsTenant "/") | replace "BUCKET" . }}
{{- end }}
{{- $status := printf "httpGet: {path: /status, port: s3, scheme: %s}, timeoutSeconds: 5" (ternary "HTTP" "HTTPS" (empty $weed.tlsSecret)) }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
data:
  start.sh: | {{- trim $script | nindent 4 }}
  agents-policy.json: | {{- trim $policy | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "baleen.selector" $this | nindent 4 }}
  ports: [{name: s3, port: 8333, targetPort: s3}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: 1
  selector:
    matchLabels: {{- include "baleen.selector" $this | nindent 6 }}
  template:
    {{- include "baleen.pod" (dict "root" . "name" "seaweedfs" "annotations" (dict "checksum/config" (print $script $policy | sha256sum))) | nindent 4 }}
      terminationGracePeriodSeconds: 60
      containers:
        - {{ include "baleen.container" $this | indent 10 | trim }}
          image: {{ $weed.image | quote }}
          command: [sh, /etc/store/start.sh]
          args:
            - -dir=/data
            - -s3.ip.bind=0.0.0.0
            {{- if $weed.tlsSecret }}
            - -s3.cert.file=/etc/store/tls.crt
            - -s3.key.file=/etc/store/tls.key
            {{- end }}
          env:
            - {{ include "baleen.memoryEnv" $this }}
            - {{ include "baleen.secretEnv" (list . "FRONTIER_ACCESS_KEY" "s3-access-key") }}
            - {{ include "baleen.secretEnv" (list . "FRONTIER_SECRET_KEY" "s3-secret-key") }}
            - {{ include "baleen.secretEnv" (list . "AGENTS_ACCESS_KEY" "agents-access-key") }}
            - {{ include "baleen.secretEnv" (list . "AGENTS_SECRET_KEY" "agents-secret-key") }}
          ports: [{name: s3, containerPort: 8333}]
          startupProbe: { {{- $status }}, periodSeconds: 2, failureThreshold: 300}
          livenessProbe: { {{- $status }}, failureThreshold: 6}
          readinessProbe: { {{- $status }}, periodSeconds: 5}
          volumeMounts:
            - {name: config, mountPath: /etc/store, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
        - name: config
          projected:
            sources:
              - configMap: {name: {{ $name }}}
              {{- include "baleen.file" (list $weed.tlsSecret "tls.crt" "tls.crt") | indent 14 }}
              {{- include "baleen.file" (list $weed.tlsSecret "tls.key" "tls.key") | indent 14 }}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $weed.storage.className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ $weed.storage.size | quote }}}
{{- end }}
