# Prometheus alert rules for a service that is scraped as the job `wordswarm`.
# Every API process gives the same figures, so each rule takes their maximum.
groups:
  - name: wordswarm
    rules:
      - alert: WordswarmDown
        expr: absent(up{job="wordswarm"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No API process answers, or the database is away. `wordswarm status` says why.

      - alert: WordswarmNoWorkers
        expr: max(wordswarm_jobs_waiting) > 0 and max(wordswarm_workers_busy) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs wait, and no worker is at work. `wordswarm status` says why.

      - alert: WordswarmJobsFail
        expr: max by (kind) (increase(wordswarm_jobs_ended_total{state="failed"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Jobs of the kind {{ $labels.kind }} fail. See `wordswarm jobs list --state failed`."

      - alert: WordswarmSlicesRunAgain
        expr: >
          max(rate(wordswarm_slices_retried_total[10m]))
          > 0.05 * max(rate(wordswarm_slices_recorded_total[10m]))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 5% of slices are sent again. Workers are dying, or losing their leases.

      - alert: WordswarmWebhooksLate
        expr: max(wordswarm_webhooks_oldest_seconds) > 1800
        labels: {severity: warning}
        annotations:
          summary: A webhook has not been delivered for half an hour. The API's log names its job.
