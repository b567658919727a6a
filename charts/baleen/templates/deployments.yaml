{{- /* Seconds to stop in. A frontier takes 5 to leave its Service, 18 for requests and 15 to commit. A worker
drains for 25. A scan pool finishes the texts in hand, of which the largest may take three tries of 16. */}}
{{- $graces := dict "frontier" 45 "worker" 35 "scanpool" 60 }}
{{- if .Values.renderer.enabled }}{{ $_ := set $graces "renderer" 35 }}{{ end }}
{{- range $name, $grace := $graces }}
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
      {{- else if eq $name "renderer" }}
      # The pod's first process then reaps the children of browsers that were killed.
      shareProcessNamespace: true
      {{- with $own.runtimeClassName }}
      runtimeClassName: {{ quote . }}
      {{- end }}
      {{- end }}
      containers:
        - {{ include "baleen.container" $this | indent 10 | trim }}
          image: {{ print ($own.imageRepository | default $.Values.image.repository) ":" ($.Values.image.tag | default $.Chart.AppVersion) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [{{ include "baleen.program" $this }}]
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
