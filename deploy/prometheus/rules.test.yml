# Each alert fires on its fault, and stays quiet on what only looks like it.
rule_files: [rules.yml]
tests:
  - name: a stuck run, and not a slow one
    interval: 1m
    input_series:
      - {series: briefwire_oldest_run_idle_seconds, values: 0+60x30}
    alert_rule_test:
      - {alertname: BriefwireRunStuck, eval_time: 14m}
      - alertname: BriefwireRunStuck
        eval_time: 18m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The oldest run under way has had no event for over 15 minutes.

  - name: failed runs, and not refused requests
    interval: 1m
    input_series:
      - {series: 'briefwire_runs_total{status="failed"}', values: 0+1x60}
      - {series: briefwire_rejected_requests_total, values: 0+1x30 30x29}
    alert_rule_test:
      - {alertname: BriefwireRunsFailing, eval_time: 30m}
      - alertname: BriefwireRunsFailing
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: Three or more accepted runs failed in half an hour.}

  - name: a failing source, and not one that finds nothing or is seldom asked
    interval: 1m
    input_series:
      - {series: 'briefwire_searches_total{source="tavily",outcome="failed"}', values: 0+1x40}
      - {series: 'briefwire_searches_total{source="tavily",outcome="rate_limited"}', values: 0+1x40}
      - {series: 'briefwire_searches_total{source="tavily",outcome="found"}', values: 0+1x40}
      - {series: 'briefwire_searches_total{source="arxiv",outcome="nothing"}', values: 0+5x40}
      - {series: 'briefwire_searches_total{source="arxiv",outcome="failed"}', values: 0+1x40}
      - {series: 'briefwire_searches_total{source="github",outcome="failed"}', values: 0x9 2x30}
    alert_rule_test:
      - alertname: BriefwireSourceFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, source: tavily}
            exp_annotations: {summary: Over half of the queries to tavily fail.}

  - name: a failing model, and not the odd retry
    interval: 1m
    input_series:
      - {series: 'briefwire_model_calls_total{tier="large",outcome="failed"}', values: 0+2x40}
      - {series: 'briefwire_model_calls_total{tier="small",outcome="failed"}', values: 0+1x40}
      - {series: 'briefwire_model_calls_total{tier="small",outcome="answered"}', values: 0+9x40}
    alert_rule_test:
      - alertname: BriefwireModelFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, tier: large}
            exp_annotations: {summary: Over half of the calls to the large model fail.}

  - name: a backlog that stays, once however many report it, and not a burst or timers
    interval: 1m
    input_series:
      - {series: 'briefwire_backlog{handler="extract",instance="a"}', values: 3x20}
      - {series: 'briefwire_backlog{handler="extract",instance="b"}', values: 3x20}
      - {series: 'briefwire_backlog{handler="read-web"}', values: 500x9 0 500x9}
      - {series: 'briefwire_backlog{handler="await-pages"}', values: 0x20}
      - {series: 'briefwire_in_hand{handler="await-pages"}', values: 500x20}
    alert_rule_test:
      - alertname: BriefwireBacklog
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, handler: extract}
            exp_annotations: {summary: Events have been waiting for extract for 15 minutes.}

  - name: a queue that stays long
    interval: 1m
    input_series:
      - {series: briefwire_runs_queued, values: 150x40}
    alert_rule_test:
      - {alertname: BriefwireQueueLong, eval_time: 20m}
      - alertname: BriefwireQueueLong
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Over 100 runs have been queued for half an hour.}

  - name: dollars, summed over workers and across a restart
    interval: 1m
    input_series:
      - {series: 'briefwire_cost_dollars_total{instance="a"}', values: 0+0.25x30 0+0.25x29}
      - {series: 'briefwire_cost_dollars_total{instance="b"}', values: 900+0.25x60}
    alert_rule_test:
      - {alertname: BriefwireSpendHigh, eval_time: 20m}
      - alertname: BriefwireSpendHigh
        eval_time: 60m
        exp_alerts: &spend
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Models took over $20 or 20 million tokens in the last hour.}

  - name: tokens, where the price is unknown
    interval: 1m
    input_series:
      - {series: briefwire_cost_dollars_total, values: 0x60}
      - {series: briefwire_tokens_total, values: 0+500000x60}
    alert_rule_test:
      - {alertname: BriefwireSpendHigh, eval_time: 60m, exp_alerts: *spend}

  - name: a store that fills
    interval: 1m
    input_series:
      - {series: briefwire_store_bytes, values: 70+1x20}
      - {series: briefwire_store_limit_bytes, values: 100x20}
    alert_rule_test:
      - {alertname: BriefwireStoreNearlyFull, eval_time: 10m}
      - alertname: BriefwireStoreNearlyFull
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: The store is over 80% full. New runs are refused at 90%.}

  - name: a process that is down or cut off, and not one that restarts
    interval: 1m
    input_series:
      - {series: briefwire_runs_queued, values: 0x10}
      - {series: 'up{job="briefwire",instance="a"}', values: 0x10}
      - {series: 'briefwire_connected{job="briefwire",instance="b"}', values: 0x10}
      - {series: 'up{job="briefwire",instance="c"}', values: 1x7 0x2}
    alert_rule_test:
      - alertname: BriefwireDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: briefwire, instance: a}
            exp_annotations: &down {summary: "A process is down, or cannot reach NATS."}
          - exp_labels: {severity: critical, job: briefwire, instance: b}
            exp_annotations: *down

  - name: nothing reports at all
    interval: 1m
    alert_rule_test:
      - alertname: BriefwireDown
        eval_time: 10m
        exp_alerts:
          - {exp_labels: {severity: critical}, exp_annotations: *down}
