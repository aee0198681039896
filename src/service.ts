import { type Logger, pino } from "pino";
import { runVouchers } from "./accounting/vouchers/run.ts";
import { tokenChecker } from "./api/access.ts";
import type { Api } from "./api/api.ts";
import { createApp } from "./api/app.ts";
import { startBodyReader } from "./api/body.ts";
import { startMetrics } from "./api/metrics.ts";
import { type Receive, receiver } from "./api/receive.ts";
import { listen } from "./api/server.ts";
import { startWatchingAttempts } from "./commands/checkouts/watch.ts";
import { adoptHolds } from "./commands/holds.ts";
import { startOutbox } from "./commands/start.ts";
import type { Config } from "./config/config.ts";
import { registerMerchant } from "./config/register.ts";
import { merchantsUpgrading, reviewUpgrade } from "./config/upgrades/new-defaults.ts";
import { adoptOldCommands } from "./config/upgrades/old-commands.ts";
import { createConsole } from "./console/app.tsx";
import { createPayPage } from "./console/pay-page.tsx";
import { startAlerting } from "./exceptions/alerts/send.ts";
import { reportLongWait } from "./exceptions/long-waits.ts";
import { registerPushing, startPushing } from "./feed/push.ts";
import { startIntake } from "./inbox/intake.ts";
import { startSignatureLog } from "./inbox/signature-failures.ts";
import { reclassify } from "./ledger/allocation/reclassify.ts";
import { registerRules } from "./ledger/allocation/rule-sets.ts";
import { sealOldClosings } from "./ledger/seal.ts";
import { cacheBanks } from "./merchants/banks.ts";
import { startConnections } from "./merchants/connections.ts";
import { startRunner } from "./merchants/runs/runner.ts";
import type { Services } from "./merchants/services.ts";
import { startLearningSources } from "./merchants/stored-sources.ts";
import { tokenFinder } from "./merchants/tokens/find.ts";
import { startReleasing } from "./orders/release.ts";
import { openCalls } from "./platform/calls/call.ts";
import { CALL_TIMEOUT_MS } from "./platform/calls/dispatcher.ts";
import { openDatabase } from "./platform/db/database.ts";
import type { Clock } from "./platform/values/clock.ts";
import { startFetching } from "./posting/fetches.ts";
import { startWorkerThread } from "./posting/thread.ts";
import { runVoiding } from "./posting/voiding/voiding.ts";
import { startWorker } from "./posting/worker.ts";
import { expire, startRetention } from "./privacy/retention.ts";
import { startAging } from "./reconcile/gateways/aging.ts";
import { startDailyReconciliation } from "./reconcile/provider/daily.ts";
import { reconcile } from "./reconcile/provider/reconcile.ts";
import { verify } from "./reconcile/verify/verify.ts";
import { startWatching } from "./status/watch.ts";

export interface Service {
  app: Api;
  receive: Receive;
  /** Which database was opened. */
  database: string;
  stop(): Promise<void>;
}

export interface ServiceOptions {
  log?: Logger;
  /** On PostgreSQL, posts on a thread of its own, which logs to standard output. */
  hasPostingThread?: boolean;
  /** For tests and the demo: the outbox's time, and how long it waits for an answer. */
  clock?: Clock;
  timeout_ms?: number;
}

/** Opens the database, starts the background work, and returns the routes. */
export async function startService(config: Config, options: ServiceOptions = {}): Promise<Service> {
  const { log = pino({ level: config.log_level }), clock = Date.now, timeout_ms = CALL_TIMEOUT_MS } = options;
  const { merchants } = config;
  const database = await openDatabase(config.storage, log);
  const { db } = database;
  log.info({ database: database.description, migrations_applied: database.migrationsApplied }, "database opened");
  const { call, close: closeCalls } = await openCalls(config.proxy);
  const tokens = tokenFinder(db, merchants, config.tokens);
  const connectionOf = startConnections(db, { clock, timeout_ms, call }, reportLongWait(db));
  const listBanks = cacheBanks(connectionOf, clock);
  const public_url = config.public_url && config.public_url.origin + config.public_url.path;
  const services: Services = {
    db,
    log,
    clock,
    call,
    connectionOf,
    listBanks,
    tokens,
    public_url,
    wake: () => outbox.wake(),
  };

  async function register(): Promise<void> {
    for (const merchant of merchants) {
      await registerMerchant(db, merchant);
      merchant.rules_version = await registerRules(db, merchant);
      await registerPushing(db, merchant);
      await sealOldClosings(db, merchant);
      // Other floors guard only payouts, so their holds wait for the first one.
      if (merchant.no_overdraft.length) await adoptHolds(db, merchant);
      await adoptOldCommands(services, merchant);
    }
  }
  async function giveUp(error: unknown): Promise<never> {
    await database.close();
    throw error;
  }
  const upgrading = await merchantsUpgrading(db, merchants).catch(giveUp);
  await register().catch(giveUp);

  const metricsOf = startMetrics();
  function onPosted(merchant: string, oldest: string): void {
    for (const each of merchants) if (each.id === merchant) metricsOf(each).processed(oldest);
  }
  const worker =
    options.hasPostingThread && database.server
      ? await startWorkerThread(database.server, { log, merchants, onPosted }).catch(giveUp)
      : startWorker({ db, log, merchants, onPosted });
  const outbox = startOutbox(services, merchants);
  const intake = startIntake({ db: database.intake, log, onStored: worker.wake });
  const bodies = startBodyReader();

  const retaining = merchants.filter(({ retention }) => retention);
  const sendingVouchers = merchants.filter(({ voucher_logins }) => Object.values(voucher_logins).some(Boolean));
  const signatures = startSignatureLog(db, log);
  const background = [
    worker,
    signatures,
    outbox,
    startLearningSources(db, merchants),
    startPushing(merchants, { db, log, clock, timeout_ms, call }),
    startRunner({ db, log, merchants, kind: "verification", work: (job) => verify(db, job) }),
    startRunner({ db, log, merchants, kind: "reconciliation", work: (job) => reconcile(services, job) }),
    startRunner({ db, log, merchants, kind: "reclassification", work: (job) => reclassify(db, job) }),
    startRunner({ db, log, merchants, kind: "voiding", work: (job) => runVoiding(db, job) }),
    startRunner({ db, log, merchants: upgrading, kind: "upgrade", work: (job) => reviewUpgrade(db, job) }),
    startRunner({ db, log, merchants: sendingVouchers, kind: "vouchers", work: (job) => runVouchers(services, job) }),
    startDailyReconciliation(services, merchants, log),
    startFetching(merchants, { db, log, clock, connectionOf, onStored: worker.wake }),
    startWatchingAttempts(services, merchants),
    startReleasing(services, merchants),
    startAging(merchants, { db, log, clock }),
    startRunner({ db, log, merchants: retaining, kind: "retention", work: (job) => expire(db, job) }),
    startRetention(retaining, { db, log, clock }),
    startAlerting(merchants, { db, log, clock, call }),
    startWatching(merchants, { db, log }),
  ];
  const receive = receiver({ merchants, intake, bodies, metricsOf, signatures, log });

  const checkToken = tokenChecker(tokens, log);
  const { api, openApi } = createApp({ config, database, receive, bodies, metricsOf, services, checkToken });
  api.route("/pay", createPayPage(services, merchants));
  api.route("/console", createConsole({ public_url: config.public_url, checkToken, services, bodies, openApi }));
  return {
    app: api,
    receive,
    database: database.description,
    async stop() {
      await Promise.all(background.map(({ stop }) => stop()));
      await closeCalls();
      await database.close();
      intake.stop();
      bodies.stop();
    },
  };
}

/** The service on a port of its own. */
export async function startServer(
  config: Config,
  options?: ServiceOptions,
): Promise<{ url: string; database: string; stop(): Promise<void> }> {
  const service = await startService(config, options);
  const prefix = config.public_url?.path ?? "";
  service.app.get("/", (c) => c.redirect(`${prefix}/console`));
  // For a proxy that leaves its path on the requests that it passes on.
  if (prefix)
    service.app.mount(prefix, (request, env) => service.app.fetch(request, env), { optionHandler: (c) => [c.env] });
  const { url, drain } = await listen(service, config.host, config.port).catch(async (error: unknown) => {
    await service.stop();
    throw error;
  });
  return { url, database: service.database, stop: () => drain().then(service.stop) };
}
