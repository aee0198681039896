import { instantAt } from "../../../platform/values/clock.ts";
import { EPOCH } from "../../../platform/values/instant.ts";
import { isRecord } from "../../../platform/values/json.ts";
import type { Check } from "../../api.ts";
import { label } from "../../fields.ts";
import { holds, untested } from "../../findings.ts";
import { externalIdOf } from "../answers.ts";
import type { MonoClient, MonoRequest } from "../client.ts";
import { keepsToLink } from "../listing.ts";
import { asWebhook, listsOf, type MonoList } from "../rows.ts";
import { openMono, translateMono } from "../translate.ts";

const NO_ROWS = "the sandbox has none; make one and run this again";

async function firstPage(client: MonoClient, request: MonoRequest, array: string): Promise<unknown[]> {
  return (await client.pages(request, array).next()).value ?? [];
}

function problemWith({ kind }: MonoList, row: unknown): string | undefined {
  const { envelope } = openMono(asWebhook(kind, row));
  const translation = envelope && translateMono(envelope);
  return translation?.outcome === "facts" ? undefined : `${label(row, "id")}: ${translation?.reason}`;
}

const timeOf = (row: unknown): number => Date.parse(label(row, "inserted_at") ?? label(row, "transaction_at") ?? "");

function listChecks(client: MonoClient, listing: MonoList): Check[] {
  const { kind, array, byId } = listing;
  async function within(from: string, to: string): Promise<unknown[]> {
    const rows: unknown[] = [];
    for (const request of listing.requests(from, to)) rows.push(...(await firstPage(client, request, array)));
    return rows;
  }
  let read: Promise<unknown[]> | undefined;
  const all = () => {
    read ??= within(EPOCH, instantAt(Date.now()));
    return read;
  };
  const withRows = (assumption: string, run: (rows: unknown[]) => ReturnType<Check[1]>): Check => [
    `${kind}: ${assumption}`,
    async () => ((await all()).length ? run(await all()) : untested(NO_ROWS)),
  ];

  const checks = [
    withRows("its rows can be read like webhooks", async (rows) => {
      const problem = rows.map((row) => problemWith(listing, row)).find(Boolean);
      return holds(!problem, problem ?? "");
    }),
    listing.isUnbounded
      ? withRows("its list comes newest first", async (rows) => {
          const times = rows.map(timeOf);
          if (new Set(times).size < 2) return untested("it takes two rows of different times");
          return holds(
            times.every((time, index) => time <= (times[index - 1] ?? time)),
            "a reconciliation will read all of it",
          );
        })
      : withRows("its list keeps to a range", async () => {
          const tomorrow_ms = Date.now() + 86_400_000;
          const outside = [
            ...(await within(EPOCH, instantAt(1000))),
            ...(await within(instantAt(tomorrow_ms), instantAt(tomorrow_ms + 1000))),
          ];
          return holds(!outside.length, "rows from outside the range came back");
        }),
  ];
  if (byId) {
    checks.push(
      withRows("one can be read by its id", async (rows) => {
        const id = label(rows.at(-1), "id") ?? "";
        const json = await client.read({ ...byId(id), mayLack: true });
        const found: unknown[] = isRecord(json) && Array.isArray(json[array]) ? json[array] : [json];
        return holds(found.length === 1 && label(found[0], "id") === id, `asking for ${id} did not give just that one`);
      }),
      withRows("one can be found by its external id", async (rows) => {
        const external_id = rows.map(externalIdOf).findLast(Boolean);
        const [request] = listing.requests(EPOCH, EPOCH);
        if (!external_id || !request) return untested("none has an external id");
        const found = await firstPage(client, { ...request, query: { external_id } }, array);
        return holds(
          found.length > 0 && found.every((row) => externalIdOf(row) === external_id),
          "unknown commands will not be found",
        );
      }),
    );
  }
  if (kind === "collection_intent") {
    checks.push(
      withRows("its list keeps to a link", async () =>
        holds(await keepsToLink(client), "healed payments will have no reference"),
      ),
    );
  }
  if (kind === "ledger_transaction") {
    checks.push(
      withRows("a payout's names it in id_in_origin", async (rows) => {
        const payouts = rows.filter((row) => label(row, "origin") === "payout");
        return payouts.length
          ? holds(
              payouts.every((row) => label(row, "id_in_origin")),
              "one has no id_in_origin",
            )
          : untested(NO_ROWS);
      }),
    );
  }
  return checks;
}

export function readChecks(client: MonoClient): Check[] {
  const listings = listsOf(client.access);
  const breb = listings.flatMap((listing) => listing.requests(EPOCH, EPOCH)).find(({ product }) => product === "breb");
  const signIn: Check[] = breb
    ? [
        [
          "Bre-B's OAuth takes its fields as JSON",
          async () => holds((await client.read(breb)) !== undefined, "it gave no token"),
        ],
      ]
    : [];
  return [...signIn, ...listings.flatMap((listing) => listChecks(client, listing))];
}
