import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { StatusView } from "../timeline/status.ts";

const buckets = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 30, 300];
const MAX_REFUSALS_KEPT = 50;

const GAUGES: [name: string, help: string, read: (status: StatusView) => number][] = [
  ["events_pending", "Events left to process.", ({ events }) => events.pending],
  ["events_waiting", "Refunds that wait for their capture.", ({ events }) => events.waiting],
  ["events_dead", "Events whose processing kept failing.", ({ events }) => events.dead],
  [
    "oldest_pending_seconds",
    "Age of the oldest live event left to process.",
    ({ events }) => events.oldest_pending_seconds,
  ],
  ["exceptions_open", "Exceptions that need a person.", ({ exceptions }) => exceptions.open],
  ["commands_queued", "Commands not yet answered by Mono.", ({ commands }) => commands.queued],
  ["commands_unknown", "Commands that Mono may or may not have carried out.", ({ commands }) => commands.unknown],
  ["notifications_dead", "Notifications whose retries ran out.", ({ notifications }) => notifications.dead],
];

export interface SignatureFailure {
  at: string;
  source: string;
  cause: string;
}

let processRegistry: Registry | undefined;

/** One merchant's figures on this server. A token reads its own merchant's, and the process's. */
export class Metrics {
  /** Newest first. In memory only, so that a stranger cannot make the database grow. */
  readonly signatureFailures: SignatureFailure[] = [];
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

  constructor() {
    if (processRegistry) return;
    processRegistry = new Registry();
    collectDefaultMetrics({ register: processRegistry });
  }

  delivered(source: string, outcome: string, elapsed_ms: number): void {
    this.#deliveries.inc({ source, outcome });
    this.#acknowledgement.observe(elapsed_ms / 1000);
    if (!outcome.startsWith("signature_")) return;
    this.signatureFailures.unshift({ at: new Date().toISOString(), source, cause: outcome });
    this.signatureFailures.splice(MAX_REFUSALS_KEPT);
  }

  processed(oldestStoredAt: string): void {
    this.#lag.observe(Math.max(0, Date.now() - Date.parse(oldestStoredAt)) / 1000);
  }

  /** Prometheus text. Without a status the database is away, and what it would have told is left out. */
  render(status: StatusView | undefined): Promise<string> {
    const now = new Registry();
    const show = (name: string, help: string, value: number) =>
      new Gauge({ name: `asiento_${name}`, help, registers: [now] }).set(value);
    show("database_up", "1 when the database answers.", status ? 1 : 0);
    if (status) for (const [name, help, read] of GAUGES) show(name, help, read(status));
    return Registry.merge([this.#registry, now, processRegistry ?? new Registry()]).metrics();
  }
}

export type MetricsOf = (merchant: { id: string }) => Metrics;

export function startMetrics(): MetricsOf {
  const byMerchant = new Map<string, Metrics>();
  return ({ id }) => {
    const metrics = byMerchant.get(id) ?? new Metrics();
    byMerchant.set(id, metrics);
    return metrics;
  };
}
