import { openDayOf } from "../ledger/closing.ts";
import {
  familyKey,
  type Located,
  loadParts,
  loadPendingParts,
  loadResources,
  resourceKey,
  type Saved,
} from "../ledger/resources/load.ts";
import { type NumberOf, newResourceNumbers } from "../ledger/resources/save.ts";
import type { Calendar, Family } from "../lifecycle/decide.ts";
import { bearsOnMoney, type Tracked } from "../lifecycle/entries.ts";
import { type Fact, familyOf, isSettled, isWaiting, pathOf, type Resource, scopeOf } from "../lifecycle/resource.ts";
import type { Books } from "../merchants/books/write.ts";
import { dayOf } from "../platform/values/calendar.ts";
import type { Instant } from "../platform/values/instant.ts";
import { loadHistories } from "./histories.ts";

type Subject = Pick<Fact, "lifecycle" | "kind" | "id" | "parent_id" | "state">;

/** `is_new` unless the resource has taken this fact before, as in a replay. */
export type Wanted = Located<Subject> & { is_new: boolean };

/** A capture, or a refund that fails, leaves more to be refunded. */
const mayFreeRefunds = (fact: Subject): boolean =>
  fact.kind === "capture" || (fact.kind === "refund" && bearsOnMoney(fact) && !isSettled(fact));

/** A payment's state that its parts may have to follow, or a capture that may supersede a running total. */
const bearsOnAllParts = ({ kind, state }: Subject, payment: Resource | undefined): boolean =>
  kind === "payment"
    ? state === "voided" || state === "canceled"
    : kind === "capture" && payment?.purpose === "authorization" && Boolean(payment.totals?.length);

async function numbering(
  books: Books,
  wanted: readonly Located[],
  stored: ReadonlyMap<string, Saved>,
): Promise<NumberOf> {
  const unknown = new Set<string>();
  for (const each of wanted) {
    unknown.add(resourceKey(each.source, each.resource));
    if (scopeOf(each.resource)) unknown.add(familyKey(each));
  }
  for (const key of stored.keys()) unknown.delete(key);
  const fresh = await newResourceNumbers(books, unknown.size);
  const numbers = new Map([...unknown].map((key, index) => [key, fresh[index]]));
  return (key) => {
    const number = stored.get(key)?.number ?? numbers.get(key);
    if (!number) throw new Error(`${key} is not among the resources of this batch`);
    return number;
  };
}

/** The resources that a batch decides on, as they stand. It never holds more of a payment than the batch needs. */
export class WorkingSet {
  readonly #resources = new Map<string, Tracked>();
  /** The keys of each payment's parts, and of its waiting refunds. */
  readonly #parts = new Map<string, Set<string>>();
  readonly #waiting = new Map<string, Set<string>>();

  private constructor(
    readonly calendar: Calendar,
    /** Also knows the resources that the batch may add. */
    readonly numberOf: NumberOf,
  ) {}

  static async load(books: Books, wanted: readonly Wanted[]): Promise<WorkingSet> {
    const { tx, merchant } = books;
    const stored = await loadResources(tx, merchant, wanted);
    const freeing = wanted.filter((each) => mayFreeRefunds(each.resource) && stored.has(familyKey(each)));
    const ending = wanted.filter(
      (each) => stored.has(familyKey(each)) && bearsOnAllParts(each.resource, stored.get(familyKey(each))),
    );
    const pending = [
      ...(await loadPendingParts(
        tx,
        merchant,
        freeing.map(({ resource }) => scopeOf(resource)),
      )),
      ...(await loadParts(
        tx,
        merchant,
        ending.map(({ resource }) => scopeOf(resource) || resource.id),
      )),
    ];
    for (const { source, resource } of pending) stored.set(resourceKey(source, resource), resource);
    const held = wanted.flatMap(
      ({ source, resource: fact, is_new }) =>
        (is_new && bearsOnMoney(fact) && stored.get(resourceKey(source, fact))) || [],
    );
    const histories = await loadHistories(
      books,
      [...held, ...pending.map(({ resource }) => resource)].filter(bearsOnMoney),
    );

    const calendar = {
      books_start: merchant.books_start,
      dayOf: histories.size ? await openDayOf(tx, merchant) : (at: Instant) => dayOf(at, merchant.time_zone),
    };
    const set = new WorkingSet(calendar, await numbering(books, wanted, stored));
    for (const [key, resource] of stored)
      set.#put(key.slice(0, key.indexOf("/")), Object.assign(resource, { history: histories.get(resource.number) }));
    return set;
  }

  /** One that has no resources yet, for deciding events as if for the first time. */
  static empty(calendar: Calendar): WorkingSet {
    return new WorkingSet(calendar, () => 0);
  }

  get({ source, resource }: Located): Tracked | undefined {
    return this.#resources.get(resourceKey(source, resource));
  }

  /** What a fact is decided against. */
  familyFor(located: Located<Subject>): Family {
    const { source, resource: fact } = located;
    const keys = [resourceKey(source, fact)];
    if (scopeOf(fact)) keys.push(`${source}/${familyOf(fact)}`);
    const others = bearsOnAllParts(fact, this.#resources.get(familyKey(located)))
      ? this.#parts
      : mayFreeRefunds(fact)
        ? this.#waiting
        : undefined;
    const family = new Map<string, Tracked>();
    for (const key of [...keys, ...(others?.get(familyKey(located)) ?? [])]) {
      const resource = this.#resources.get(key);
      if (resource) family.set(pathOf(resource), resource);
    }
    return family;
  }

  update(source: string, family: Family): void {
    for (const resource of family.values()) this.#put(source, resource);
  }

  #put(source: string, resource: Tracked): void {
    const key = resourceKey(source, resource);
    this.#resources.set(key, resource);
    if (!scopeOf(resource) || resource.is_voided) return;
    const payment = familyKey({ source, resource });
    this.#parts.set(payment, (this.#parts.get(payment) ?? new Set<string>()).add(key));
    if (resource.kind !== "refund") return;
    const waiting = this.#waiting.get(payment) ?? new Set();
    waiting[isWaiting(resource) ? "add" : "delete"](key);
    this.#waiting.set(payment, waiting);
  }
}
