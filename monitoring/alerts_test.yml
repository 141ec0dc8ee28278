# For `promtool test rules`. Each alert is silent for an hour of health, and then fires.
rule_files: [alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="wordswarm"}', values: 1x60 0x60}
      - {series: wordswarm_jobs_waiting, values: 3x120}
      - {series: wordswarm_workers_busy, values: 2x60 0x60}
      - {series: 'wordswarm_jobs_ended_total{kind="chain",state="failed"}', values: 4x60 5+1x60}
      - {series: wordswarm_slices_recorded_total, values: 0+100x120}
      - {series: wordswarm_slices_retried_total, values: 0+1x60 70+10x60}
      - {series: wordswarm_webhooks_oldest_seconds, values: 9x60 0+60x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 60m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 100m
        exp_samples:
          - {labels: '{alertname="WordswarmDown"}', value: 1}
          - {labels: '{alertname="WordswarmNoWorkers"}', value: 1}
          - {labels: '{alertname="WordswarmJobsFail"}', value: 1}
          - {labels: '{alertname="WordswarmSlicesRunAgain"}', value: 1}
          - {labels: '{alertname="WordswarmWebhooksLate"}', value: 1}
