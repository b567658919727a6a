{{- /* Seconds to stop in. A frontier takes 5 to leave its Service, 18 for requests and 15 to commit. A worker
drains for 25. A scan pool finishes the texts in hand, of which the largest may take three tries of 16. */}}
{{- range $name, $grace := dict "frontier" 45 "worker" 35 "scanpool" 60 }}
{{- $this := dict "root" $ "name" $name }}{{ $own := get $.Values $name }}{{ $files := include "baleen.files" $this }}
{{- if and (eq $name "frontier") $.Values.collections }}
  {{- $_ := set $this "annotations" (dict "checksum/collections" (toYaml $.Values.collections | sha256sum)) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "baleen.metadata" $this | nindent 2 }}
spec:
  {{- if eq (dig "autoscaling" "mode" "none" $own) "none" }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 25%}
  selector:
    matchLabels: {{- include "baleen.selector" $this | nindent 6 }}
  template:
    {{- include "baleen.pod" $this | nindent 4 }}
      terminationGracePeriodSeconds: {{ $grace }}
      {{- if eq $name "frontier" }}
      serviceAccountName: {{ include "baleen.name" $ }}-frontier
      {{- end }}
      containers:
        - {{ include "baleen.container" $this | indent 10 | trim }}
          image: {{ print $.Values.image.repository ":" ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [{{ $name }}]
          env: {{- include "baleen.env" $this | nindent 12 }}
          ports: [{name: http, containerPort: 8787}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 150}
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 5}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            {{- if $files }}
            - {name: files, mountPath: /etc/baleen, readOnly: true}
            {{- end }}
            {{- with $own.extraVolumeMounts }}{{ toYaml . | nindent 12 }}{{ end }}
      volumes:
        - {name: tmp, emptyDir: {}}
        {{- with $files }}
        - name: files
          projected:
            sources: {{- trim . | nindent 14 }}
        {{- end }}
        {{- with $own.extraVolumes }}{{ toYaml . | nindent 8 }}{{ end }}
{{- end }}
