# promtool test rules deploy/prometheus/alerts.test.yml
#
# Each case lists every alert that fires at a moment, so it also proves that the others stay quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: one worker goes down, and then the last one vanishes
    interval: 1m
    input_series:
      - {series: 'up{job="shelfmatch", instance="a"}', values: 1x4 0x9 stale}
      - {series: 'up{job="shelfmatch", instance="b"}', values: 1x14 stale}
    promql_expr_test:
      - {eval_time: 6m, expr: &firing 'count by (alertname, instance, seller) (ALERTS{alertstate="firing"})'}
      - eval_time: 8m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchWorkerDown", instance="a"}', value: 1}]
      - eval_time: 18m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchNoWorkers"}', value: 1}]

  - name: one supervised process is down, another keeps dying, and a third died once
    interval: 1m
    input_series:
      - &running {series: 'up{job="shelfmatch", instance="z"}', values: 1x3400}
      - {series: 'shelfmatch_process_up{instance="a", process="0"}', values: 0x10}
      - {series: 'shelfmatch_process_restarts_total{instance="b", process="0"}', values: 0+1x10}
      - {series: 'shelfmatch_process_restarts_total{instance="c", process="0"}', values: 0x4 1x5}
    promql_expr_test:
      - eval_time: 10m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="ShelfmatchWorkerDown", instance="a"}', value: 1}
          - {labels: '{alertname="ShelfmatchWorkerDown", instance="b"}', value: 1}

  - name: the loop of one worker stops
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_last_loop_timestamp_seconds{instance="a"}', values: 0+60x4 300x10}
      - {series: 'shelfmatch_last_loop_timestamp_seconds{instance="b"}', values: 0+60x15}
    promql_expr_test:
      - {eval_time: 6m, expr: *firing}
      - eval_time: 10m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchWorkerStuck", instance="a"}', value: 1}]

  - name: there is no catalog at first, and later one worker falls behind it
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_catalog_products{instance="a"}', values: 0x9 500x20}
      - {series: 'shelfmatch_ready{instance="a"}', values: 0x9 1x9 0x10}
    promql_expr_test:
      - eval_time: 8m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchNoCatalog"}', value: 1}]
      - {eval_time: 22m, expr: *firing}
      - eval_time: 28m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchWorkerPaused", instance="a"}', value: 1}]

  - name: lag grows, and then drains while it is still large
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_lag_messages{partition="0"}', values: 0+10000x19 200000-5000x20}
    promql_expr_test:
      - eval_time: 15m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchLagGrowing"}', value: 1}]
      - {eval_time: 35m, expr: *firing}

  - name: a small lag grows
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_lag_messages{partition="0"}', values: 0+100x30}
    promql_expr_test:
      - {eval_time: 30m, expr: *firing}

  - name: a rollout stalls half way
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_model_info{instance="a", version="old"}', values: 1x40}
      - {series: 'shelfmatch_model_info{instance="b", version="new"}', values: 1x40}
    promql_expr_test:
      - {eval_time: 20m, expr: *firing}
      - eval_time: 35m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchModelsDiffer"}', value: 1}]

  - name: Redis fails once, and later for good, and a product is unreadable
    interval: 1m
    input_series:
      - *running
      - {series: shelfmatch_redis_errors_total, values: 0 1x8 1+10x10}
      - {series: shelfmatch_catalog_unreadable_products, values: 0x9 2x10}
    promql_expr_test:
      - {eval_time: 7m, expr: *firing}
      - eval_time: 19m
        expr: *firing
        exp_samples:
          - {labels: '{alertname="ShelfmatchRedisFailing"}', value: 1}
          - {labels: '{alertname="ShelfmatchUnreadableProducts"}', value: 1}

  - name: dead letters go from one in a hundred to one in five
    interval: 1m
    input_series:
      - *running
      - {series: shelfmatch_listings_total, values: 0+1000x40}
      - {series: shelfmatch_dead_letters_total, values: 0+10x19 200+250x20}
    promql_expr_test:
      - {eval_time: 19m, expr: *firing}
    alert_rule_test:
      - eval_time: 40m
        alertname: ShelfmatchDeadLetterSurge
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: 20% of messages are not usable listings.
              runbook: docs/runbook.md#shelfmatchdeadlettersurge

  - name: a steady seller and a daily one fall silent, and the workers restart and forget them
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_seller_listings_total{seller="steady", status="matched"}', values: 0+10x1560}
      - {series: 'shelfmatch_seller_last_seen_timestamp_seconds{seller="steady"}', values: 0+60x1560}
      - {series: 'shelfmatch_seller_listings_total{seller="daily", status="matched"}', values: 0 500x1439 1000x120}
      - {series: 'shelfmatch_seller_last_seen_timestamp_seconds{seller="daily"}', values: 0x1440 86400x120}
    promql_expr_test:
      - {eval_time: 27h, expr: *firing}
      - eval_time: 29h
        expr: *firing
        exp_samples: [&steady {labels: '{alertname="ShelfmatchSellerSilent", seller="steady"}', value: 1}]
      - {eval_time: 49h, expr: *firing, exp_samples: [*steady]}
      - eval_time: 53h
        expr: *firing
        exp_samples: [*steady, {labels: '{alertname="ShelfmatchSellerSilent", seller="daily"}', value: 1}]

  - name: the match rate collapses for a large seller and for one too small to tell
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_seller_listings_total{seller="large", status="matched"}', values: 0+80x239 19200+5x120}
      - {series: 'shelfmatch_seller_listings_total{seller="large", status="unmatched"}', values: 0+20x239 4800+95x120}
      - {series: 'shelfmatch_seller_listings_total{seller="small", status="matched"}', values: 0+1x239 240x120}
      - {series: 'shelfmatch_seller_listings_total{seller="small", status="unmatched"}', values: 0x239 0+1x120}
    promql_expr_test:
      - {eval_time: 4h, expr: *firing}
      - eval_time: 5h30m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchSellerMatchRateCollapsed", seller="large"}', value: 1}]

  - name: the audit finds a poor precision, at first with too few checks to be sure
    interval: 1m
    input_series:
      - *running
      - {series: 'shelfmatch_audit_precision{bound="estimate"}', values: 0.8x60}
      - {series: 'shelfmatch_audit_precision{bound="high"}', values: 0.96x29 0.87x30}
    promql_expr_test:
      - {eval_time: 25m, expr: *firing}
      - {eval_time: 40m, expr: *firing, exp_samples: [{labels: '{alertname="ShelfmatchPrecisionLow"}', value: 1}]}

  - name: a verdict becomes unreadable
    interval: 1m
    input_series:
      - *running
      - {series: shelfmatch_verdicts_unreadable, values: 0x9 1x20}
    promql_expr_test:
      - {eval_time: 9m, expr: *firing}
      - eval_time: 20m
        expr: *firing
        exp_samples: [{labels: '{alertname="ShelfmatchVerdictsUnreadable"}', value: 1}]
