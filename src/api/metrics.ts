import { Counter, collectDefaultMetrics, Gauge, Histogram, prometheusContentType, Registry } from "prom-client";
import { readTroubleTotals, type TroubleTotals } from "../merchants/books/trouble.ts";
import type { Merchant } from "../merchants/merchant.ts";
import { defineOperation } from "../merchants/operation.ts";
import { readStatus, type StatusView } from "../status/status.ts";

const buckets = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 30, 300];

const GAUGES: [name: string, help: string, read: (status: StatusView) => number][] = [
  ["events_pending", "Events left to process.", ({ events }) => events.pending],
  ["events_waiting", "Refunds that wait for their capture.", ({ events }) => events.waiting],
  ["events_dead", "Events whose processing kept failing.", ({ events }) => events.dead],
  [
    "oldest_pending_seconds",
    "Age of the oldest live event left to process.",
    ({ events }) => events.oldest_pending_seconds,
  ],
  ["fetches_pending", "Payments that a gateway is still to be asked about.", ({ fetches }) => fetches.pending],
  ["exceptions_open", "Exceptions that need a person.", ({ exceptions }) => exceptions.open],
  ["commands_queued", "Commands not yet answered by Mono.", ({ commands }) => commands.queued],
  ["commands_unknown", "Commands that Mono may or may not have carried out.", ({ commands }) => commands.unknown],
  [
    "batches_awaiting_approval",
    "Batches and large payouts that wait for approval.",
    ({ batches }) => batches.awaiting_approval,
  ],
  ["notifications_dead", "Notifications whose retries ran out.", ({ notifications }) => notifications.dead],
  [
    "commands_overdue",
    "Commands unsent for 30 minutes, or accepted and unpaid for four days.",
    ({ commands }) => commands.overdue,
  ],
  [
    "notifications_failing",
    "Notifications that have failed twice or more.",
    ({ notifications }) => notifications.failing,
  ],
  [
    "reconciliations_failing",
    "Sources whose last reconciliation failed.",
    ({ reconciliations }) => reconciliations.failed.length,
  ],
  [
    "reconciliations_overdue",
    "Sources with no good reconciliation for 36 hours.",
    ({ reconciliations }) => reconciliations.overdue.length,
  ],
  ["alerts_unsent", "Alerts that wait to be delivered.", ({ alerts }) => alerts.unsent],
];

/** Counted in the database, so every server gives the same. */
const TOTALS: [name: string, help: string, kind: keyof TroubleTotals][] = [
  ["commands_failed_total", "Commands that became failed.", "command_failed"],
  ["commands_rejected_total", "Commands that Mono rejected.", "command_rejected"],
  ["commands_became_unknown_total", "Commands that became unknown.", "command_unknown"],
  ["exceptions_opened_total", "Exceptions that were opened.", "exception_opened"],
  ["reconciliations_failed_total", "Reconciliations that failed.", "reconciliation_failed"],
];

/** Each starts at zero, since Prometheus sees no increase in a series that first appears at one. */
const DELIVERY_OUTCOMES = [
  "accepted",
  "duplicate",
  "conflict",
  "signature_missing",
  "signature_mismatch",
  "signature_expired",
  "content_encoding",
  "body_too_large",
  "body_incomplete",
  "sender_too_slow",
  "overloaded",
  "database_unavailable",
  "internal_error",
];

let processRegistry: Registry | undefined;

/** One merchant's figures on this server. A token reads its own merchant's, and the process's. */
class Metrics {
  readonly #registry = new Registry();
  readonly #deliveries = new Counter({
    name: "asiento_deliveries_total",
    help: "Deliveries, by receipt or by the cause of their refusal.",
    labelNames: ["source", "outcome"],
    registers: [this.#registry],
  });
  readonly #acknowledgement = new Histogram({
    name: "asiento_acknowledgement_seconds",
    help: "From a delivery's headers to its answer.",
    buckets,
    registers: [this.#registry],
  });
  readonly #lag = new Histogram({
    name: "asiento_processing_lag_seconds",
    help: "From storing the oldest event of a batch to posting the batch.",
    buckets,
    registers: [this.#registry],
  });

  constructor(sources: Iterable<string>) {
    for (const source of sources) for (const outcome of DELIVERY_OUTCOMES) this.#deliveries.inc({ source, outcome }, 0);
    if (processRegistry) return;
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }

  delivered(source: string, outcome: string, elapsed_ms: number): void {
    this.#deliveries.inc({ source, outcome });
    this.#acknowledgement.observe(elapsed_ms / 1000);
  }

  processed(oldestStoredAt: string): void {
    this.#lag.observe(Math.max(0, Date.now() - Date.parse(oldestStoredAt)) / 1000);
  }

  /** Prometheus text. Without what is `stored` the database is away, and what it would have told is left out. */
  render(stored: { status: StatusView; totals: TroubleTotals } | undefined): Promise<string> {
    const now = new Registry();
    const show = (name: string, help: string, value: number) =>
      new Gauge({ name: `asiento_${name}`, help, registers: [now] }).set(value);
    show("database_up", "1 when the database answers.", stored ? 1 : 0);
    if (stored) {
      for (const [name, help, read] of GAUGES) show(name, help, read(stored.status));
      for (const [name, help, kind] of TOTALS)
        new Counter({ name: `asiento_${name}`, help, registers: [now] }).inc(stored.totals[kind] ?? 0);
    }
    return Registry.merge([this.#registry, now, processRegistry ?? new Registry()]).metrics();
  }
}

export type MetricsOf = (merchant: Merchant) => Metrics;

export function startMetrics(): MetricsOf {
  const byMerchant = new Map<string, Metrics>();
  return ({ id, sources }) => {
    const metrics = byMerchant.get(id) ?? new Metrics(sources.keys());
    byMerchant.set(id, metrics);
    return metrics;
  };
}

export const metricsOperation = (metricsOf: MetricsOf) =>
  defineOperation({
    route: "GET /metrics",
    summary: "Read Prometheus metrics",
    tag: "Operations",
    answer: "Prometheus text.",
    async run({ db, merchant }) {
      const stored = await Promise.all([readStatus(db, merchant), readTroubleTotals(db, merchant)]).then(
        ([status, totals]) => ({ status, totals }),
        () => undefined,
      );
      return new Response(await metricsOf(merchant).render(stored), {
        headers: { "content-type": prometheusContentType },
      });
    },
  });
