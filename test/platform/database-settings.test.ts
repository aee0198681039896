import { execFileSync } from "node:child_process";
import { chownSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { withPsqlDefaults } from "../../src/platform/db/connect.ts";
import { afterFile } from "../support/cleanups.ts";
import { query, startCluster, unprivileged } from "../support/cluster.ts";
import { endure } from "../support/endure.ts";
import { credited, newId } from "../support/events.ts";
import { emptyPostgres, lacksPostgres, lacksProgram, launch, launchWithMono } from "../support/launch.ts";
import { payout, quickSource } from "../support/mono.ts";
import { cli } from "../support/process.ts";

async function databaseWith(...settings) {
  const storage = await emptyPostgres();
  const name = storage.DATABASE_URL.split("/").at(-1);
  for (const setting of settings) await query(storage.DATABASE_URL, `alter database ${name} set ${setting}`);
  return storage;
}

describe.skipIf(lacksPostgres())("on PostgreSQL", () => {
  it.for(["repeatable read", "serializable"])(
    "whose default is %s, one of two full refunds is taken",
    async (level) => {
      const storage = await databaseWith(`default_transaction_isolation = '${level}'`);
      const { app, mono } = await launchWithMono(storage);
      const other = await launch({ ...storage, ...mono.env, merchants: quickSource() });
      for (let round = 0; round < 8; round++) {
        const [{ resource_id: refund_of }] = await app.play(credited());
        const answers = await Promise.all(
          [app, other].map((server) => server.post("/v1/commands", payout(newId("refund"), 1000, { refund_of }))),
        );
        expect(answers.map(({ status }) => status).sort()).toEqual([202, 422]);
      }
    },
  );

  it("keeps the same books under odd defaults", async () => {
    const storage = await databaseWith(
      "DateStyle = 'SQL, DMY'",
      "IntervalStyle = sql_standard",
      "bytea_output = escape",
      "array_nulls = off",
      "extra_float_digits = -15",
      "standard_conforming_strings = off",
      "client_encoding = LATIN1",
      "statement_timeout = 1",
      "synchronous_commit = off",
    );
    const app = await launch(storage);
    await endure([app], 91, [], 60);
    expect(app.logged.join()).not.toMatch(/"level":[45]0/);
  });

  it("refuses an encoding other than UTF-8", async () => {
    const [{ DATABASE_URL }, name] = [await emptyPostgres(), newId("latin")];
    await query(DATABASE_URL, `create database ${name} encoding 'LATIN1' locale 'C' template template0`);
    await expect(launch({ DATABASE_URL: DATABASE_URL.replace(/[^/]*$/, name) })).rejects.toThrow("the encoding LATIN1");
  });

  it.for([
    [
      "Drizzle's migrations",
      "create schema drizzle; create table drizzle.__drizzle_migrations as select 1 as id, 'theirs' as hash",
      "drizzle.__drizzle_migrations",
    ],
    ["a table named as one of Asiento's", "create table journals as select 'theirs' as hash", "public.journals"],
  ])("takes a schema of its own beside an app with %s, and finds it again", async ([, setUp, table]) => {
    const storage = await emptyPostgres();
    await query(storage.DATABASE_URL, setUp);
    expect((await cli(["migrate"], storage)).stdout).toContain("schema asiento");
    await endure([await launch(storage)], 92, [], 20);
    expect(await query(storage.DATABASE_URL, `select hash from ${table}`)).toEqual([{ hash: "theirs" }]);
  });

  it("keeps to the schema that the search_path names", async () => {
    const storage = await databaseWith("search_path = books");
    await expect(launch(storage)).rejects.toThrow("search_path names no schema");
    await query(storage.DATABASE_URL, "create schema books");
    await endure([await launch(storage)], 93, [], 20);
    expect(await query(storage.DATABASE_URL, "select from pg_tables where schemaname = 'public'")).toEqual([]);
  });
});

describe.skipIf(lacksProgram("initdb") || lacksProgram("openssl"))("on PostgreSQL of its own", () => {
  it("uses TLS unless told not to, checks the certificate under verify-full, and warns when fsync is off", async () => {
    const owner = unprivileged();
    const [key, certificate] = ["server.key", "server.crt"].map((name) => join(owner.cwd, name));
    const subject = ["-subj", "/CN=asiento-test", "-addext", "subjectAltName=IP:127.0.0.1"];
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", key, "-out", certificate, ...subject],
      { stdio: "ignore" },
    );
    chownSync(key, statSync(owner.cwd).uid, statSync(owner.cwd).gid);
    const cluster = await startCluster({
      settings: ["ssl = on", `ssl_key_file = '${key}'`, `ssl_cert_file = '${certificate}'`, "fsync = off"],
    });
    afterFile(cluster.remove);

    async function usesTls(parameters) {
      const app = await launch({ DATABASE_URL: cluster.url + parameters });
      const sessions = await query(
        cluster.url,
        "select ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'asiento'",
      );
      await app.stop();
      expect(app.logged.join()).toContain("fsync off");
      return sessions.some(({ ssl }) => ssl);
    }
    expect(await usesTls("?sslmode=disable")).toBe(false);
    expect(await usesTls("")).toBe(true);
    expect(await usesTls(`?sslmode=verify-full&sslrootcert=${certificate}`)).toBe(true);
    await expect(usesTls("?sslmode=verify-full")).rejects.toThrow(/self.signed/);
  });
});

it.for([
  ["", {}, "?sslmode=prefer"],
  ["?application_name=a", {}, "?application_name=a&sslmode=prefer"],
  ["", { PGSSLMODE: "verify-full", PGSSLROOTCERT: "ca.pem" }, "?sslmode=verify-full&sslrootcert=ca.pem"],
  ["?sslmode=disable", { PGSSLMODE: "require" }, "?sslmode=disable"],
])("completes the parameters '%s' under %j as psql does", ([given, env, expected]) => {
  expect(withPsqlDefaults(`postgres://db/books${given}`, env)).toBe(`postgres://db/books${expected}`);
});
