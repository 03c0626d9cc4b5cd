# Each alert has an entry in docs/runbook.md and cases in alerts.test.yml.
groups:
  - name: shelfmatch-workers
    rules:
      # With service discovery, a worker that is gone has no `up` series at all.
      - alert: ShelfmatchNoWorkers
        expr: absent(up{job="shelfmatch"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          runbook: docs/runbook.md#shelfmatchnoworkers
          summary: No worker is running, so no listing is answered.

      - alert: ShelfmatchWorkerDown
        expr: |
          up{job="shelfmatch"} == 0
          or shelfmatch_process_up == 0
          or increase(shelfmatch_process_restarts_total[10m]) > 3
        for: 2m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchworkerdown
          summary: A worker on {{ $labels.instance }} is down, or keeps dying.

      - alert: ShelfmatchWorkerStuck
        expr: time() - shelfmatch_last_loop_timestamp_seconds > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          runbook: docs/runbook.md#shelfmatchworkerstuck
          summary: The loop of a worker on {{ $labels.instance }} has stopped turning.

      - alert: ShelfmatchWorkerPaused
        expr: shelfmatch_ready == 0 and on () max(shelfmatch_catalog_products) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          runbook: docs/runbook.md#shelfmatchworkerpaused
          summary: A worker on {{ $labels.instance }} cannot get the current catalog, and answers nothing.

      - alert: ShelfmatchLagGrowing
        expr: |
          sum(max by (partition) (shelfmatch_lag_messages)) > 10000
          and deriv(sum(max by (partition) (shelfmatch_lag_messages))[10m:30s]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchlaggrowing
          summary: Listings arrive faster than they are answered, and {{ $value | humanize }} are waiting.

      - alert: ShelfmatchModelsDiffer
        expr: count(count by (version) (shelfmatch_model_info == 1)) > 1
        for: 30m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchmodelsdiffer
          summary: Workers run different models or rules, so an answer depends on which of them gives it.

  - name: shelfmatch-catalog
    rules:
      - alert: ShelfmatchNoCatalog
        expr: max(shelfmatch_catalog_products) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          runbook: docs/runbook.md#shelfmatchnocatalog
          summary: No worker has a catalog, so listings are waiting.

      - alert: ShelfmatchUnreadableProducts
        expr: max(shelfmatch_catalog_unreadable_products) > 0
        for: 1m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchunreadableproducts
          summary: "Products left out of the catalog because their records are unusable: {{ $value }}."

      - alert: ShelfmatchRedisFailing
        expr: sum(rate(shelfmatch_redis_errors_total[2m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchredisfailing
          summary: Calls to Redis are failing, so catalog changes cannot go live.

  - name: shelfmatch-scrapers
    interval: 1m
    rules:
      # These outlive a worker's restart, and spare the alerts from reading days of every worker's series.
      - record: seller:shelfmatch_last_seen_timestamp_seconds:max
        expr: max by (seller) (shelfmatch_seller_last_seen_timestamp_seconds{seller!="(other)"})
      - record: seller:shelfmatch_listings:rate5m
        expr: sum by (seller) (rate(shelfmatch_seller_listings_total{seller!="(other)"}[5m]))
      - record: seller:shelfmatch_matched:rate5m
        expr: sum by (seller) (rate(shelfmatch_seller_listings_total{seller!="(other)", status="matched"}[5m]))

      - alert: ShelfmatchDeadLetterSurge
        expr: |
          sum(rate(shelfmatch_dead_letters_total[10m]))
            / (sum(rate(shelfmatch_dead_letters_total[10m])) + sum(rate(shelfmatch_listings_total[10m]))) > 0.05
          and sum(increase(shelfmatch_dead_letters_total[10m])) > 50
        for: 5m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchdeadlettersurge
          summary: "{{ $value | humanizePercentage }} of messages are not usable listings."

      # 26 hours allows for a daily crawl. A seller that lately sent in every hour of a day gets two.
      - alert: ShelfmatchSellerSilent
        expr: |
          time() - max_over_time(seller:shelfmatch_last_seen_timestamp_seconds:max[3d]) > 26 * 3600
          or time() - max_over_time(seller:shelfmatch_last_seen_timestamp_seconds:max[3d]) > 2 * 3600
          and max_over_time(
            count_over_time((max_over_time(seller:shelfmatch_listings:rate5m[1h]) > 0)[1d:1h])[2d:1h]
          ) >= 24
        for: 5m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchsellersilent
          summary: No listing of {{ $labels.seller }} has been answered for {{ $value | humanizeDuration }}.

      - alert: ShelfmatchSellerMatchRateCollapsed
        expr: |
          sum_over_time(seller:shelfmatch_matched:rate5m[1h]) / sum_over_time(seller:shelfmatch_listings:rate5m[1h])
            < 0.5 * (
              sum_over_time(seller:shelfmatch_matched:rate5m[3d] offset 1h)
                / sum_over_time(seller:shelfmatch_listings:rate5m[3d] offset 1h) > 0.1
            )
          and 60 * sum_over_time(seller:shelfmatch_listings:rate5m[1h]) > 200
        for: 15m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchsellermatchratecollapsed
          summary: >-
            Only {{ $value | humanizePercentage }} of the listings of {{ $labels.seller }} match,
            under half the usual share.

      # The upper end of the interval, so that a few unlucky checks do not raise it.
      - alert: ShelfmatchPrecisionLow
        expr: max(shelfmatch_audit_precision{bound="high"}) < 0.95
        for: 5m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchprecisionlow
          summary: The audit puts the precision of live matches at {{ $value | humanizePercentage }} at best.

      - alert: ShelfmatchVerdictsUnreadable
        expr: max(shelfmatch_verdicts_unreadable) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          runbook: docs/runbook.md#shelfmatchverdictsunreadable
          summary: "{{ $value }} verdicts are left out because their newest record is unusable."
