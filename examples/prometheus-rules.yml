# Alerting rules for Prometheus. Name this file under rule_files, and scrape /metrics with a token that has the scope read.
# What the database counts is the same on every server, so those rules take the maximum over the instances.
groups:
  - name: asiento
    rules:
      - alert: AsientoDatabaseDown
        expr: asiento_database_up == 0
        for: 1m
        annotations: { summary: "{{ $labels.instance }} cannot reach its database" }
      - alert: AsientoNotScraped
        expr: absent(asiento_database_up)
        for: 5m
        annotations: { summary: No Asiento server answers }
      - alert: AsientoPostingBehind
        expr: max without (instance) (asiento_oldest_pending_seconds) > 60
        annotations: { summary: An event has waited over a minute to be posted }
      - alert: AsientoEventsDead
        expr: max without (instance) (asiento_events_dead) > 0
        annotations: { summary: Events could not be processed }
      - alert: AsientoDeliveriesRefused
        expr: sum without (instance) (increase(asiento_deliveries_total{outcome!~"accepted|duplicate"}[10m])) > 0
        annotations: { summary: "Deliveries to {{ $labels.source }} end as {{ $labels.outcome }}" }
      - alert: AsientoSlowToAcknowledge
        expr: histogram_quantile(0.99, rate(asiento_acknowledgement_seconds_bucket[5m])) > 2.5
        for: 5m
        annotations: { summary: Deliveries wait for seconds for their answer }
      - alert: AsientoCommandsFailed
        expr: max without (instance) (increase(asiento_commands_failed_total[15m])) > 0
        annotations: { summary: Commands have failed }
      - alert: AsientoCommandsRejected
        expr: max without (instance) (increase(asiento_commands_rejected_total[15m])) > 0
        annotations: { summary: Mono has rejected commands }
      - alert: AsientoCommandsUnknown
        expr: max without (instance) (asiento_commands_unknown) > 0
        annotations: { summary: Commands may or may not have been paid }
      - alert: AsientoCommandsOverdue
        expr: max without (instance) (asiento_commands_overdue) > 0
        annotations: { summary: Commands have been held for too long }
      - alert: AsientoBatchesWaiting
        expr: max without (instance) (asiento_batches_awaiting_approval) > 0
        for: 4h
        annotations: { summary: Payouts have waited hours for approval }
      - alert: AsientoNewExceptions
        expr: max without (instance) (increase(asiento_exceptions_opened_total[15m])) > 0
        annotations: { summary: New exceptions need a person }
      - alert: AsientoExceptionsLeftOpen
        expr: max without (instance) (asiento_exceptions_open) > 0
        for: 1d
        annotations: { summary: Exceptions have been open for a day }
      - alert: AsientoReconciliationFailing
        expr: max without (instance) (asiento_reconciliations_failing) > 0
        annotations: { summary: The last reconciliation of a source failed }
      - alert: AsientoReconciliationOverdue
        expr: max without (instance) (asiento_reconciliations_overdue) > 0
        annotations: { summary: A source has had no good reconciliation for 36 hours }
      - alert: AsientoPushesFailing
        expr: max without (instance) (asiento_notifications_failing) > 0
        for: 10m
        annotations: { summary: Pushes to your app keep failing }
      - alert: AsientoAlertsUndelivered
        expr: max without (instance) (asiento_alerts_unsent) > 0
        for: 30m
        annotations: { summary: Alerts are not reaching ASIENTO_ALERT_URL }
