# The dashboard's panels, three to a row. What every process reads from the database is taken by `max`.
- title: Instances
  expr: max by (health) (gybe_instances)
  legend: '{{health}}'
- title: Unfinished operations
  expr: max by (state) (gybe_operations_unfinished)
  legend: '{{state}}'
- title: Replicas that answer
  expr: sum by (job) (up{job=~"gybe-(api-server|conductor|alert-plugin)"})
  legend: '{{job}}'

- title: Operations ended, per minute
  expr: 60 * sum by (outcome) (rate(gybe_operation_outcomes_total[5m]))
  legend: '{{outcome}}'
- title: Time of an operation, 95th percentile
  expr: histogram_quantile(0.95, sum by (le, operation) (rate(gybe_operation_duration_seconds_bucket[5m])))
  legend: '{{operation}}'
  unit: s
- title: Oldest task not yet taken
  expr: max by (queue) (gybe_outbox_age_seconds)
  legend: '{{queue}}'
  unit: s

- title: Alerts decided, per minute
  expr: 60 * sum by (decision) (rate(gybe_alert_decisions_total[5m]))
  legend: '{{decision}}'
- title: Calls to VIMs
  expr: sum by (outcome) (rate(gybe_vim_call_duration_seconds_count[5m]))
  legend: '{{outcome}}'
  unit: reqps
- title: Cluster models
  expr: sum by (state) (gybe_models)
  legend: '{{state}}'

- title: Requests
  expr: sum by (status) (rate(gybe_http_request_duration_seconds_count{route!="/metrics"}[5m]))
  legend: '{{status}}'
  unit: reqps
- title: Notifications not yet delivered
  expr: max(gybe_notifications_pending)
  legend: pending
- title: Alerts not yet decided
  expr: max(gybe_alerts_queued)
  legend: queued
