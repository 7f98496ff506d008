{{- $name := include "gybe.name" . }}
{{- $labels := include "gybe.labels" . | fromYaml }}
{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels: {{ merge (dict) .Values.serviceMonitor.labels $labels | toJson }}
spec:
  jobLabel: gybe/job
  selector:
    matchLabels: {{- include "gybe.selector" . | nindent 6 }}
    matchExpressions: [{ key: gybe/job, operator: Exists }]
  endpoints:
    - port: {{ include "gybe.scheme" . }}
      scheme: {{ include "gybe.scheme" . }}
      {{- with .Values.serviceMonitor.tlsConfig }}
      tlsConfig: {{ toJson . }}
      {{- end }}
{{- end }}
{{- if .Values.prometheusRule.enabled }}
{{- $rules := .Files.Get "files/gybe.rules.yml" | fromYaml }}
{{- range $group := $rules.groups }}
{{- range $rule := $group.rules }}
{{- if and (eq $rule.alert "GybeServiceDown") (not (include "gybe.isSeparate" $)) }}
{{- /* The first line is about api-server's job, which is the only one of `gybe serve`. */}}
{{- $_ := set $rule "expr" (splitList "\n" $rule.expr | first) }}
{{- end }}
{{- end }}
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ merge (dict) .Values.prometheusRule.labels $labels | toJson }}
spec: {{- toYaml $rules | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
{{- $source := dict "type" "prometheus" "uid" "${datasource}" }}
{{- $panels := list }}
{{- range $index, $panel := .Files.Get "files/panels.yaml" | fromYamlArray }}
{{- $panels = append $panels (dict
  "id" (add1 $index)
  "type" "timeseries"
  "title" .title
  "datasource" $source
  "gridPos" (dict "x" (mod $index 3 | mul 8) "y" (div $index 3 | mul 8) "w" 8 "h" 8)
  "fieldConfig" (dict "defaults" (dict "unit" (.unit | default "short") "min" 0))
  "targets" (list (dict "refId" "A" "datasource" $source "expr" .expr "legendFormat" .legend))) }}
{{- end }}
{{- $variable := dict "name" "datasource" "label" "Prometheus" "type" "datasource" "query" "prometheus" }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels: {{ merge (dict) .Values.dashboard.labels $labels | toJson }}
data:
  gybe.json: {{ dict "uid" "gybe" "title" "Gybe" "schemaVersion" 39 "refresh" "30s" "time" (dict "from" "now-6h" "to" "now") "templating" (dict "list" (list $variable)) "panels" $panels | toJson | quote }}
{{- end }}
