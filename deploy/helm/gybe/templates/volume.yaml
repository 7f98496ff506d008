{{- with .Values.persistence }}
{{- if and .enabled (not .existingClaim) (not (include "gybe.isSeparate" $)) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "gybe.name" $ }}
  labels: {{- include "gybe.labels" $ | nindent 4 }}
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: {{ .size }} } }
  {{- if kindIs "string" .storageClass }}
  storageClassName: {{ quote .storageClass }}
  {{- end }}
{{- end }}
{{- end }}
