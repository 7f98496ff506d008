{{- if include "gybe.isSeparate" . }}
# It ends before any service is replaced. The old ones keep working on the new schema.
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "gybe.name" . }}-migrate
  labels: {{- include "gybe.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  template:
    metadata:
      labels: {{ merge (include "gybe.selector" . | fromYaml) (dict "app.kubernetes.io/component" "migrate") .Values.podLabels | toJson }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "gybe.pod" . | nindent 6 }}
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - {{- include "gybe.container" . | nindent 10 }}
          args: [migrate]
          env:
            {{- include "gybe.fromSecret" (list "GYBE_DATABASE_URL" .Values.database.existingSecret .Values.database.key) | nindent 12 }}
            {{- range .Values.env }}
            - {{ toJson . }}
            {{- end }}
          resources: {{ toJson .Values.apiServer.resources }}
          volumeMounts: {{ toJson .Values.volumeMounts }}
      volumes: {{ toJson .Values.volumes }}
{{- end }}
