# Alerts about Gybe itself, for people. docs/reference/observability.md says what to do about each.
# They expect the scrape jobs gybe-api-server, gybe-conductor and gybe-alert-plugin.
# Every process reports the same figures from the database, so those are taken by `max`.
groups:
  - name: gybe-services
    rules:
      - alert: GybeServiceDown
        expr: |
          label_replace(absent(up{job="gybe-api-server"} == 1), "job", "gybe-api-server", "", "")
            or label_replace(absent(up{job="gybe-conductor"} == 1), "job", "gybe-conductor", "", "")
            or label_replace(absent(up{job="gybe-alert-plugin"} == 1), "job", "gybe-alert-plugin", "", "")
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No replica of {{ $labels.job }} answers.
      - alert: GybeReplicaDown
        expr: up{job=~"gybe-(api-server|conductor|alert-plugin)"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.job }} at {{ $labels.instance }} does not answer.'
      - alert: GybeDatabaseUnreachable
        expr: min by (job) (gybe_database_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A replica of {{ $labels.job }} gets no answer from the database.
      - alert: GybeBrokerUnreachable
        expr: min by (job) (gybe_broker_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: A replica of {{ $labels.job }} is not connected to the broker.
      - alert: GybeRequestsFailing
        expr: |
          sum by (job) (rate(gybe_http_request_duration_seconds_count{status=~"5.."}[5m]))
            / sum by (job) (rate(gybe_http_request_duration_seconds_count{route!="/metrics"}[5m]))
            > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.job }} fails {{ $value | humanizePercentage }} of its requests.'

  - name: gybe-work
    rules:
      - alert: GybeOutboxStalled
        expr: max by (queue) (gybe_outbox_age_seconds) > 60
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Nobody takes the tasks of the {{ $labels.queue }} queue.
      - alert: GybeOnHold
        expr: max(gybe_on_hold) == 1
        for: 15m
        labels: { severity: critical }
        annotations:
          summary: Gybe is on hold, so nothing is healed or scaled.
      - alert: GybeOperationsAwaitOperator
        expr: max(gybe_operations_unfinished{state="FAILED_TEMP"}) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Operations in FAILED_TEMP, whose instances cannot be healed: {{ $value }}.'
      - alert: GybeAutomaticOperationFailed
        expr: |
          sum by (operation) (
            increase(gybe_operation_outcomes_total{trigger="alert", outcome!="COMPLETED"}[15m])
          ) > 0
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.operation }} that an alert started did not complete.
      - alert: GybeHealingSuppressed
        expr: sum(increase(gybe_alert_decisions_total{decision="suppressed"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A VDU keeps failing, and Gybe has stopped healing it.
      # Counts occasions, not leases: one death frees many leases at once.
      - alert: GybeLeasesLapsing
        expr: sum(changes(gybe_lease_takeovers_total[30m])) >= 5
        labels: { severity: warning }
        annotations:
          summary: Conductors keep dying or stalling in the middle of operations.
      - alert: GybeNotificationsDelayed
        expr: max(gybe_notification_age_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A subscriber has not taken a notification for over 15 minutes.

  - name: gybe-vims
    rules:
      - alert: GybeVimCallsFailing
        expr: |
          sum by (api) (rate(gybe_vim_call_duration_seconds_count{outcome="failed"}[5m]))
            / sum by (api) (rate(gybe_vim_call_duration_seconds_count[5m]))
            > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of the calls to {{ $labels.api }} fail.'
      - alert: GybeModelStale
        expr: sum by (collector) (gybe_models{state=~"stale|failed"}) > 0
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.collector }} model no longer follows its VIM.
      # Twice the default of modelSyncSeconds.
      - alert: GybeModelOld
        expr: max by (collector) (gybe_model_age_seconds) > 7200
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A {{ $labels.collector }} model has had no full sync for two hours.
