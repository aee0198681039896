import { listClosings } from "../ledger/closing.ts";
import { familyKey, type Located, loadPendingParts, loadResources, resourceKey } from "../ledger/resources/load.ts";
import type { Calendar, Family, Tracked } from "../lifecycle/decide.ts";
import { bearsOnMoney } from "../lifecycle/entries.ts";
import { type Fact, familyOf, isSettled, isWaiting, pathOf, scopeOf } from "../lifecycle/resource.ts";
import type { Books } from "../platform/books/write.ts";
import { dayOf } from "../platform/values/calendar.ts";
import { later } from "../platform/values/instant.ts";
import { loadHistories } from "./histories.ts";

type Subject = Pick<Fact, "lifecycle" | "kind" | "id" | "parent_id" | "state">;

/** `is_new` unless the resource has taken this fact before, as in a replay. */
export type Wanted = Located<Subject> & { is_new: boolean };

/** A capture, or a refund that fails, leaves more to be refunded. */
const mayFreeRefunds = (fact: Subject): boolean =>
  fact.kind === "capture" || (fact.kind === "refund" && bearsOnMoney(fact) && !isSettled(fact));

/** The resources that a batch decides on, as they stand. It never holds more of a payment than the batch needs. */
export class WorkingSet {
  readonly #resources = new Map<string, Tracked>();
  /** The keys of each payment's waiting refunds. */
  readonly #waiting = new Map<string, Set<string>>();

  private constructor(readonly calendar: Calendar) {}

  static async load(books: Books, wanted: readonly Wanted[]): Promise<WorkingSet> {
    const { tx, merchant } = books;
    const stored = await loadResources(tx, merchant, wanted);
    const freeing = wanted.filter((each) => mayFreeRefunds(each.resource) && stored.has(familyKey(each)));
    const pending = await loadPendingParts(
      tx,
      merchant,
      freeing.map(({ resource }) => scopeOf(resource)),
    );
    const held = wanted.flatMap(({ source, resource: fact, is_new }) => {
      const resource = is_new && bearsOnMoney(fact) && stored.get(resourceKey(source, fact));
      return resource ? [{ source, resource }] : [];
    });
    const histories = await loadHistories(
      books,
      [...held, ...pending].filter(({ resource }) => bearsOnMoney(resource)),
    );

    // All that is dated in a closed period counts on the first open day.
    const open_from = (histories.size && (await listClosings(tx, merchant, { limit: 1 })).data[0]?.open_from) || "";
    const set = new WorkingSet({
      books_start: merchant.books_start,
      dayOf: (at) => dayOf(later(at, open_from), merchant.time_zone),
    });
    for (const { source, resource } of pending) stored.set(resourceKey(source, resource), resource);
    for (const [key, resource] of stored)
      set.#put(key.slice(0, key.indexOf("/")), Object.assign(resource, { history: histories.get(key) }));
    return set;
  }

  get({ source, resource }: Located): Tracked | undefined {
    return this.#resources.get(resourceKey(source, resource));
  }

  /** What a fact is decided against. */
  familyFor(located: Located<Subject>): Family {
    const { source, resource: fact } = located;
    const keys = [resourceKey(source, fact)];
    if (scopeOf(fact)) keys.push(`${source}/${familyOf(fact)}`);
    const waiting = (mayFreeRefunds(fact) && this.#waiting.get(familyKey(located))) || [];
    const family = new Map<string, Tracked>();
    for (const key of [...keys, ...waiting]) {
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
    if (resource.kind !== "refund") return;
    const payment = familyKey({ source, resource });
    const waiting = this.#waiting.get(payment) ?? new Set();
    waiting[isWaiting(resource) ? "add" : "delete"](key);
    this.#waiting.set(payment, waiting);
  }
}
