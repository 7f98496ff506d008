{{- $name := include "gybe.name" . }}
{{- $isSeparate := not (empty (include "gybe.isSeparate" .)) }}
{{- $components := include "gybe.components" . | fromYaml }}
{{- if .Values.maintenance }}
{{- $components = dict "maintenance" (dict "values" "serve") }}
{{- end }}
{{- range $command, $component := $components }}
{{- $values := get $.Values $component.values }}
{{- $isServe := eq $command "serve" }}
{{- $selector := printf "%s\napp.kubernetes.io/component: %s" (include "gybe.selector" $) $command | fromYaml }}
{{- $isAlone := or $isServe $.Values.maintenance }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}{{ if not $isServe }}-{{ $command }}{{ end }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
spec:
  replicas: {{ ternary 1 $values.replicas $isAlone }}
  selector: { matchLabels: {{ toJson $selector }} }
  {{- if $isAlone }}
  # SQLite has one writer.
  strategy: { type: Recreate }
  {{- else }}
  strategy: { type: RollingUpdate, rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
  {{- end }}
  template:
    metadata:
      labels: {{ merge (dict) $selector $.Values.podLabels | toJson }}
      annotations: {{ merge (dict "checksum/settings" (toJson $.Values.settings | sha256sum)) $.Values.podAnnotations | toJson }}
    spec:
      {{- include "gybe.pod" $ | nindent 6 }}
      serviceAccountName: {{ $name }}
      # Only a conductor calls a cluster.
      automountServiceAccountToken: {{ or $isServe (eq $command "conductor") }}
      {{- if not $isAlone }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: { matchLabels: {{ toJson $selector }} }
          matchLabelKeys: [pod-template-hash]
        {{- end }}
      {{- end }}
      containers:
        - {{- include "gybe.container" $ | nindent 10 }}
          env: {{- include "gybe.env" $ | nindent 12 }}
          {{- if $.Values.maintenance }}
          command: [sh, -c, 'trap exit TERM; sleep 2147483647 & wait']
          {{- else }}
          {{- $probed := dict "port" (first $component.ports) "scheme" (include "gybe.scheme" $ | upper) }}
          {{- $health := merge (dict "path" "/healthz") $probed | toJson }}
          args: [{{ $command }}]
          ports:
            {{- range $component.ports }}
            - { name: {{ . }}, containerPort: {{ include "gybe.port" . }} }
            {{- end }}
          # `gybe serve` migrates its database before it listens.
          startupProbe: { httpGet: {{ $health }}, periodSeconds: 1, timeoutSeconds: 5, failureThreshold: 600 }
          # It fails for no outage of the database or the broker, which a restart would not end.
          livenessProbe: { httpGet: {{ $health }}, periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 6 }
          readinessProbe: { httpGet: {{ merge (dict "path" "/readyz") $probed | toJson }}, periodSeconds: 5, timeoutSeconds: 5 }
          {{- end }}
          {{- if has $command (list "api-server" "alert-plugin") }}
          # A Service goes on sending to a Pod for a moment after its deletion.
          lifecycle: { preStop: { exec: { command: [sleep, '5'] } } }
          {{- end }}
          resources: {{ toJson $values.resources }}
          volumeMounts:
            - { name: data, mountPath: /var/lib/gybe }
            - { name: tmp, mountPath: /tmp }
            - { name: settings, mountPath: /etc/gybe/settings, readOnly: true }
            {{- if $.Values.tls.existingSecret }}
            - { name: tls, mountPath: /etc/gybe/tls, readOnly: true }
            {{- end }}
            {{- range $.Values.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        {{- if and (not $isSeparate) $.Values.persistence.enabled }}
        - name: data
          persistentVolumeClaim: { claimName: {{ $.Values.persistence.existingClaim | default $name | quote }} }
        {{- else }}
        - { name: data, emptyDir: {} }
        {{- end }}
        - { name: tmp, emptyDir: {} }
        - { name: settings, secret: { secretName: {{ $name }}-settings } }
        {{- with $.Values.tls.existingSecret }}
        - { name: tls, secret: { secretName: {{ quote . }} } }
        {{- end }}
        {{- range $.Values.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- if not $isAlone }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}-{{ $command }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
spec:
  maxUnavailable: 1
  # While the database is away no Pod is ready, and that must not stop a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector: { matchLabels: {{ toJson $selector }} }
{{- end }}
{{- end }}
