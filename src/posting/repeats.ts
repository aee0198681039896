// The same money under two keys: one payment told to two sources, or a deposit beside the payment that it credits.

import { or, sql } from "drizzle-orm";
import type { CommandOf } from "../commands/link.ts";
import { digitsOf } from "../ledger/allocation/rules.ts";
import { isWithin } from "../ledger/chart.ts";
import { isAround } from "../ledger/closing.ts";
import {
  type Located,
  loadDeposits,
  loadNumbered,
  loadResources,
  resourceKey,
  type Saved,
} from "../ledger/resources/load.ts";
import { compareText } from "../lifecycle/order.ts";
import { type Fact, pathOf } from "../lifecycle/resource.ts";
import { readTerms } from "../lifecycle/terms.ts";
import type { Books } from "../merchants/books/write.ts";
import { type Merchant, sourceOf } from "../merchants/merchant.ts";
import { arrayOf } from "../platform/db/rows.ts";
import { type Day, dayOf, endOf, startOf } from "../platform/values/calendar.ts";
import { instantAt } from "../platform/values/clock.ts";
import { EPOCH, type Instant } from "../platform/values/instant.ts";
import { groupBy } from "../platform/values/list.ts";
import { folded } from "../platform/values/text.ts";
import { PROVIDERS } from "../providers/all.ts";
import { isCommandId } from "../providers/command-ids.ts";
import type { ProviderName } from "../providers/registry.ts";

const HOUR_MS = 3_600_000;

/** `echo` is left out of the books until a person says that it is other money than `original`. */
export interface Repeat {
  echo: Located<Fact>;
  original: Located<Fact>;
  /** The echo came first, and is in the books. */
  is_stored: boolean;
}

type Movement = Located<Fact & { repeats?: string | null }>;

const keyOf = ({ source, resource }: Located): string => resourceKey(source, resource);
const providerOf = (merchant: Merchant, source: string): ProviderName => sourceOf(merchant, source).provider;

const sourcesLike = (merchant: Merchant, source: string): string[] =>
  [...merchant.sources.values()].flatMap(({ name, provider }) =>
    provider === providerOf(merchant, source) ? name : [],
  );

/** Movements with one id at several sources of a provider. The one that sent its command counts, or else the first by name. */
async function toldTwice(
  { tx, merchant }: Books,
  arriving: readonly Movement[],
  commandOf: CommandOf,
): Promise<Repeat[]> {
  const shared = new Set([...merchant.sources.keys()].filter((source) => sourcesLike(merchant, source).length > 1));
  const own = arriving.filter(({ source }) => shared.has(source));
  if (!own.length) return [];
  const stored = [...(await loadResources(tx, merchant, own))].flatMap(([key, resource]) =>
    resource.settled_terms
      ? { source: key.slice(0, key.indexOf("/")), resource: { ...resource, ...readTerms(resource.settled_terms) } }
      : [],
  );
  const groups = new Map<string, Movement[]>();
  for (const each of [...stored, ...own]) {
    const { amount, currency, occurred_at } = each.resource;
    const provider = providerOf(merchant, each.source);
    // Senders of payment events are many, and two may well have a payment "1001" of one price.
    const key = `${provider} ${pathOf(each.resource)} ${amount} ${currency} ${PROVIDERS[provider].api ? "" : occurred_at}`;
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  const isNew = new Set(own);
  const rank = (each: Movement) =>
    `${Number(isCommandId(each.resource.external_id) && !commandOf(each))}${each.source}`;
  return [...groups.values()].flatMap((group) => {
    const [original, ...echoes] = group.sort((a, b) => compareText(rank(a), rank(b))) as [Movement, ...Movement[]];
    return echoes
      .filter((echo) => !echo.resource.repeats && (isNew.has(echo) || isNew.has(original)))
      .map((echo) => ({ echo, original, is_stored: !isNew.has(echo) }));
  });
}

/** A payment into one of the merchant's own accounts, for which the bank may report a deposit too. */
const isCredit = ({ lifecycle }: Fact): boolean => Boolean(lifecycle.isSale && lifecycle.isRefundable);

/** What one of the two does not say cannot tell them apart. */
function haveOnePayer(a: Fact, b: Fact): boolean {
  if (a.counterparty_document && b.counterparty_document)
    return digitsOf(a.counterparty_document) === digitsOf(b.counterparty_document);
  return !a.counterparty_name || !b.counterparty_name || folded(a.counterparty_name) === folded(b.counterparty_name);
}

/** Whether a deposit has a payment's account, amount, payer and day. An hour apart across midnight is one day. */
function mayCredit(deposit: Fact, payment: Fact, time_zone: string): boolean {
  const isOneDay =
    dayOf(deposit.occurred_at, time_zone) === dayOf(payment.occurred_at, time_zone) ||
    Math.abs(Date.parse(deposit.occurred_at) - Date.parse(payment.occurred_at)) <= HOUR_MS;
  const isOneAccount = !deposit.account_id || !payment.account_id || deposit.account_id === payment.account_id;
  return (
    deposit.amount === payment.amount &&
    deposit.currency === payment.currency &&
    isOneAccount &&
    isOneDay &&
    haveOnePayer(deposit, payment)
  );
}

/** From the first moment at which a twin of one of these may be, to the last. */
function spanAround(movements: readonly Movement[], time_zone: string): { from: Instant; to: Instant } {
  const times = movements.map(({ resource }) => resource.occurred_at).sort();
  const [first, last] = [times[0], times.at(-1)].map((time) => dayOf(time ?? EPOCH, time_zone)) as [Day, Day];
  return {
    from: instantAt(Math.max(0, Date.parse(startOf(first, time_zone)) - HOUR_MS)),
    to: instantAt(Date.parse(endOf(last, time_zone)) + HOUR_MS),
  };
}

/** The posted payments of these deposits' amounts and days. Payments have no index by time, and their postings do. */
async function loadCredits({ tx, merchant }: Books, deposits: readonly Movement[]): Promise<Located<Saved>[]> {
  if (!deposits.length) return [];
  const days = new Map(deposits.map((each) => [dayOf(each.resource.occurred_at, merchant.time_zone), each]));
  const spans = [...days.values()].map((each) => spanAround([each], merchant.time_zone));
  const roots = new Set(deposits.flatMap(({ source }) => sourcesLike(merchant, source)));
  const rows = await tx.execute<{ resource: number }>(sql`
    select distinct (select resource::float8 from journal_rows where (merchant, number) = (b.merchant, p.journal_number))
    from balances b, unnest(${arrayOf(
      spans.map(({ from }) => from),
      "timestamptz",
    )}, ${arrayOf(
      spans.map(({ to }) => to),
      "timestamptz",
    )}) as span (first, last),
      lateral (select * from posting_rows where account_key = b.account_key and ${isAround(merchant, sql`span.first`, sql`span.last`)} offset 0) p
    where b.merchant = ${merchant.id} and ${or(...[...roots].map((source) => isWithin(sql`b.account`, `assets:${source}`)))}
      and is_debit and p.amount = any(${arrayOf(
        deposits.map(({ resource }) => resource.amount),
        "bigint",
      )})`);
  const found = await loadNumbered(
    tx,
    rows.flatMap(({ resource }) => resource ?? []),
  );
  return found.filter(({ resource }) => resource.is_posted && isCredit(resource));
}

/** Each payment accounts for one deposit at most. */
async function creditedTwice(books: Books, arriving: readonly Movement[]): Promise<Repeat[]> {
  const { tx, merchant } = books;
  const newDeposits = arriving.filter(({ resource }) => resource.kind === "deposit");
  const newCredits = arriving.filter(({ resource }) => isCredit(resource));
  const both = [...newDeposits, ...newCredits];
  if (!both.length) return [];
  const stored = await loadDeposits(
    tx,
    merchant,
    both.map(({ resource }) => resource.amount ?? 0n),
    spanAround(both, merchant.time_zone),
  );
  if (!stored.length && !newDeposits.length) return [];

  const taken = new Set(stored.map(({ resource }) => resource.repeats));
  const free = [...(await loadCredits(books, newDeposits)), ...newCredits].filter((each) => !taken.has(keyOf(each)));
  const credits = groupBy(free, ({ resource }) => resource.amount);
  const isNew = new Set(both);
  return [...stored.filter(({ resource }) => resource.is_posted), ...newDeposits].flatMap((echo) => {
    const left = credits.get(echo.resource.amount) ?? [];
    const index = left.findIndex(
      (credit) =>
        (isNew.has(echo) || isNew.has(credit)) &&
        providerOf(merchant, credit.source) === providerOf(merchant, echo.source) &&
        mayCredit(echo.resource, credit.resource, merchant.time_zone),
    );
    return index < 0 ? [] : left.splice(index, 1).map((original) => ({ echo, original, is_stored: !isNew.has(echo) }));
  });
}

/** The repeats that these facts bring about. Each is the first to say that its money has moved. By the echo's key. */
export async function findRepeats(
  books: Books,
  facts: readonly Located<Fact>[],
  commandOf: CommandOf,
): Promise<Map<string, Repeat>> {
  const arriving = [...new Map(facts.map((each) => [keyOf(each), each])).values()];
  const acrossSources = await toldTwice(books, arriving, commandOf);
  const echoes = new Set(acrossSources.map(({ echo }) => echo));
  const credited = await creditedTwice(
    books,
    arriving.filter((each) => !echoes.has(each)),
  );
  return new Map([...credited, ...acrossSources].map((repeat) => [keyOf(repeat.echo), repeat]));
}
