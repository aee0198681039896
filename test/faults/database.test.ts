import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import postgres from "postgres";
import { describe, expect, it } from "vitest";
import { afterFile } from "../support/cleanups.ts";
import { findProgram, query, startCluster, unprivileged } from "../support/cluster.ts";
import { endure, restart, times } from "../support/endure.ts";
import { capture, credited, newId } from "../support/events.ts";
import { lacksPostgres, lacksProgram, launch, newStorage, serve } from "../support/launch.ts";
import { startSilentProxy } from "../support/silent-proxy.ts";
import { freePort, until } from "../support/wait.ts";

async function ownCluster(options) {
  const cluster = await startCluster(options);
  afterFile(cluster.remove);
  return cluster;
}

async function expectOutage(server, event) {
  const [answer, isReady, metrics] = await Promise.all([
    server.deliver(event),
    server.isReady(),
    server.get("/metrics"),
  ]);
  expect([answer.status, answer.headers.get("retry-after"), isReady]).toEqual([503, "2", false]);
  expect(`${metrics}`).toContain("asiento_database_up 0");
}

const WAITING = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";

describe.skipIf(lacksPostgres())("on PostgreSQL", () => {
  it("backends terminated inside transactions cost nothing", async () => {
    const storage = await newStorage();
    const server = await serve(storage);
    const admin = postgres(storage.DATABASE_URL, { max: 1 });
    afterFile(() => admin.end());
    let struck = 0;
    const strike = async () => {
      for (let tries = 0; tries < 300; tries++) {
        const ended = await admin`select pg_terminate_backend(pid) from pg_stat_activity
          where datname = current_database() and pid <> pg_backend_pid() and backend_xid is not null`;
        struck += ended.length;
        if (ended.length) return;
      }
    };
    await endure([server], 41, times(25, strike), 300);
    expect(struck).toBeGreaterThan(5);
    expect(server.child.exitCode).toBeNull();
  });

  it("a connection that goes silent gives 503s, and is replaced without a restart", async () => {
    const proxy = await startSilentProxy((await newStorage()).DATABASE_URL);
    afterFile(proxy.close);
    const server = await serve({ DATABASE_URL: proxy.url });
    await endure([server], 42, [
      async (event) => {
        proxy.silence();
        await expectOutage(server, event);
        proxy.restore();
      },
    ]);
    await until("readiness", () => server.isReady());
  });

  it("the lock of a server that fell silent in the middle of a statement passes to another", async () => {
    const storage = await newStorage();
    const proxy = await startSilentProxy(storage.DATABASE_URL);
    afterFile(proxy.close);
    const frozen = await serve({ DATABASE_URL: proxy.url });
    const rival = postgres(storage.DATABASE_URL, { max: 1 });
    afterFile(() => rival.end());
    await rival.begin(async (tx) => {
      await tx`lock table journal_rows`;
      await frozen.deliver(credited({ amount: 5 }));
      await until("a waiting worker", async () => (await query(storage.DATABASE_URL, WAITING)).length);
      proxy.silence();
    });
    const other = await serve(storage);
    await other.settled();
    expect(await other.net("assets")).toBe(5n);
    expect(other.output).toContain("abandoned transactions were ended");
  });

  it("a deadlock is retried, and uses up none of an event's tries", async () => {
    const app = await launch();
    const rival = postgres(app.storage.DATABASE_URL, { max: 1 });
    afterFile(() => rival.end());
    let stored;
    await rival.begin(async (tx) => {
      await tx`set local deadlock_timeout = '1min'`;
      await tx`lock table journal_rows`;
      stored = (await app.deliver(credited())).json;
      await until("a waiting worker", async () => (await app.sql(WAITING)).length);
      await tx`select pg_advisory_xact_lock(hashtextextended('asiento books default', 0))`;
      expect(await tx`select failures from inbox_queue`).toEqual([{ failures: 0 }]);
    });
    await app.settled();
    expect(app.logged.join()).toContain("deadlock detected");
    expect((await app.event({ source: "mono", ...stored })).journals).toHaveLength(1);
  });

  it("an outage that strikes one event again and again never makes it dead", async () => {
    const app = await launch();
    await app.sql(`create sequence strikes;
      create function strike() returns trigger language plpgsql as $$ begin
        if nextval('strikes') <= 8 then perform pg_terminate_backend(pg_backend_pid()); end if; return new; end $$;
      create trigger strike before insert on resources for each row execute function strike()`);
    const { json } = await app.deliver(credited());
    await until("an empty queue", () => app.settled().catch(() => false));
    expect((await app.event({ source: "mono", ...json })).status).toBe("applied");
  });

  it("an event that always throws backs off and goes dead, its batch goes on, and a replay posts it", async () => {
    const app = await launch();
    await app.sql(`create function poison() returns trigger language plpgsql as $$ begin raise 'poisoned'; end $$;
      create trigger poison before insert on resources for each row when (new.id = 'pay_poison') execute function poison()`);
    const poison = capture("pay_poison", 7);
    const others = Array.from({ length: 60 }, () => capture(newId("pay"), 100));
    await Promise.all(others.toSpliced(30, 0, poison).map((event) => app.deliver(event)));
    const read = () => app.event({ source: "payments", event_id: poison.body.event_id });
    await until(
      "the others, and a first failure",
      async () => (await app.net("assets")) === 6000n && (await read()).reason,
    );
    expect(await read()).toMatchObject({ status: "pending", reason: "will be tried again after: poisoned" });

    await app.settled();
    expect(await read()).toMatchObject({ status: "dead", reason: "processing failed 5 times: poisoned" });
    expect((await app.list("/v1/exceptions")).map(({ kind }) => kind)).toEqual(["event_dead"]);
    await app.sql("drop trigger poison on resources");
    expect(await app.replay({ status: "dead" })).toBe(1);
    expect([await app.net("assets"), await app.list("/v1/exceptions")]).toEqual([6007n, []]);
  });

  it.skipIf(lacksProgram("pgbouncer"))("two servers work behind PgBouncer in transaction mode", async () => {
    const [target, port, owner] = [new URL((await newStorage()).DATABASE_URL), await freePort(), unprivileged()];
    const password = target.password && `password=${target.password}`;
    writeFileSync(
      join(owner.cwd, "pgbouncer.ini"),
      `[databases]\nbooks = host=127.0.0.1 port=${target.port} dbname=${target.pathname.slice(1)} user=${target.username} ${password}\n` +
        `[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = ${port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 4\n`,
    );
    const bouncer = spawn(findProgram("pgbouncer"), ["pgbouncer.ini"], { ...owner, stdio: "ignore" });
    afterFile(() => bouncer.kill("SIGKILL"));
    const DATABASE_URL = `postgres://asiento@127.0.0.1:${port}/books`;
    await until("PgBouncer", () => query(DATABASE_URL, "select 1").catch(() => false));
    const servers = await Promise.all([serve({ DATABASE_URL }), serve({ DATABASE_URL })]);
    await endure(servers, 43, [restart(servers[1]), () => servers[0].post("/v1/replays")]);
    expect(servers[0].output).not.toMatch(/"level":[45]0/);
  });
});

describe.skipIf(lacksProgram("initdb"))("on PostgreSQL of its own", () => {
  it("a crash of the database gives 503s, and the server recovers by itself", async () => {
    const cluster = await ownCluster();
    const server = await serve({ DATABASE_URL: cluster.url });
    const crash = async (event) => {
      await cluster.crash();
      await expectOutage(server, event);
      await cluster.start();
    };
    await endure([server], 44, [crash, crash]);
    expect(await server.isReady()).toBe(true);
  });

  it("the promotion of a synchronous standby loses nothing that was acknowledged", async () => {
    const primary = await ownCluster();
    const standby = await ownCluster({ standbyOf: primary });
    await query(primary.url, "alter system set synchronous_standby_names = '*'");
    await query(primary.url, "select pg_reload_conf()");
    await until(
      "a synchronous standby",
      async () => (await query(primary.url, "select from pg_stat_replication where sync_state = 'sync'")).length,
    );
    // The standby comes first, so the server must tell which of the two takes writes.
    const DATABASE_URL = `postgres://postgres@127.0.0.1:${standby.port},127.0.0.1:${primary.port}/postgres`;
    const servers = await Promise.all([serve({ DATABASE_URL }), serve({ DATABASE_URL })]);
    await endure(servers, 45, [
      async (event) => {
        await primary.crash();
        await expectOutage(servers[0], event);
        await standby.promote();
      },
    ]);
  });
});
