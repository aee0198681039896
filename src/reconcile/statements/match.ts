import { forEachInSlices } from "../../platform/values/slices.ts";
import type { KeyedLine as Line } from "./booking-key.ts";
import type { MatchReason } from "./schema.ts";

/** A journal as the statement's account sees it. */
export interface Candidate {
  number: string;
  /** Days since 1970, in the merchant's zone. */
  day: number;
  amount: bigint;
  resource_id: string | null;
  reference: string | null;
  reverses: string | null;
  /** Set for a journal that was booked from a line. */
  booking_key: string | null;
}

interface Match {
  entry: Candidate;
  how: MatchReason;
}

export interface Matching {
  matched: Map<Line, Match>;
  /** Lines that name a journal of another amount. */
  mismatched: Map<Line, Match>;
  ambiguous: Map<Line, Candidate[]>;
  /** Journals that no line accounts for. */
  spare: Candidate[];
}

const MAX_CANDIDATES = 5;
/** A shorter word in a description may be a reference by chance. */
const MIN_WORD_LENGTH = 6;

export const dayNumber = (day: string): number => Date.parse(day) / 86_400_000;

type KeysOf<T> = (item: T) => readonly (string | number)[];

const adder =
  <T>(groups: Map<string | number, T[]>, keysOf: KeysOf<T>) =>
  (item: T): void => {
    for (const key of keysOf(item)) {
      const group = groups.get(key);
      if (!group) groups.set(key, [item]);
      else if (group.at(-1) !== item) group.push(item);
    }
  };

function groupBy<T>(items: readonly T[], keysOf: KeysOf<T>): Map<string | number, T[]> {
  const groups = new Map<string | number, T[]>();
  items.forEach(adder(groups, keysOf));
  return groups;
}

/** The words by which a line may name a journal. */
export function namesIn({ references, description }: Line): string[] {
  const words = `${references.join(" ")} ${description}`
    .split(/[\s,;:()]+/)
    .filter((word) => word.length >= MIN_WORD_LENGTH && /\d/.test(word));
  return [...references, ...words];
}

const lower = (names: readonly (string | null)[]): string[] => names.flatMap((name) => name?.toLowerCase() ?? []);

class Matcher {
  readonly result: Matching = { matched: new Map(), mismatched: new Map(), ambiguous: new Map(), spare: [] };
  readonly lines: Set<Line>;
  readonly entries: Set<Candidate>;
  /** Why the pairs that are made now match. */
  how: MatchReason = "booking";

  constructor(
    lines: readonly Line[],
    entries: readonly Candidate[],
    private readonly days: number,
  ) {
    this.lines = new Set(lines.toSorted((a, b) => (a.day < b.day ? -1 : Number(a.day > b.day))));
    this.entries = new Set(entries.toSorted((a, b) => a.day - b.day));
  }

  pair(line: Line | undefined, entry: Candidate | undefined, into = this.result.matched): void {
    if (!line || !entry || !this.lines.has(line) || !this.entries.has(entry)) return;
    this.lines.delete(line);
    this.entries.delete(entry);
    into.set(line, { entry, how: this.how });
  }

  /** Calls `decide` with the lines and the journals that are left and share a key, each in order of date. */
  async eachGroup(
    ofLine: KeysOf<Line>,
    ofEntry: KeysOf<Candidate>,
    decide: (lines: Line[], entries: Candidate[]) => void,
  ): Promise<void> {
    const entries = new Map<string | number, Candidate[]>();
    const lines = new Map<string | number, Line[]>();
    await forEachInSlices(this.entries, adder(entries, ofEntry));
    await forEachInSlices(
      this.lines,
      adder(lines, (line) => ofLine(line).filter((key) => entries.has(key))),
    );
    await forEachInSlices(lines, ([key, own]) => {
      const sharing = entries.get(key)?.filter((entry) => this.entries.has(entry));
      if (sharing?.length)
        decide(
          own.filter((line) => this.lines.has(line)),
          sharing,
        );
    });
  }

  /** Pairs lines and journals of one amount, wherever that leaves no journal that could as well have been the match. */
  pairByDate(lines: Line[], entries: Candidate[], isLastChance: boolean): void {
    const byDay = groupBy(entries, ({ day }) => [day]);
    for (const [day, sameDay] of groupBy(lines, (line) => [dayNumber(line.day)])) {
      const own = byDay.get(day) ?? [];
      if (own.length <= sameDay.length) for (const [index, entry] of own.entries()) this.pair(sameDay[index], entry);
    }
    for (const run of this.runsOf(
      lines.filter((line) => this.lines.has(line)),
      entries.filter((entry) => this.entries.has(entry)),
    )) {
      // With journals to spare, or lines of several days for too few journals, any pairing would be a guess.
      const isOneDay = run.lines[0]?.day === run.lines.at(-1)?.day;
      if (!run.entries.length) continue;
      if (run.entries.length === run.lines.length || (run.entries.length < run.lines.length && isOneDay))
        this.pairInOrder(run.lines, run.entries);
      else if (isLastChance) {
        for (const line of run.lines) this.result.ambiguous.set(line, run.entries.slice(0, MAX_CANDIDATES));
        for (const entry of run.entries) this.entries.delete(entry);
      }
    }
  }

  pairInOrder(lines: Line[], entries: Candidate[]): void {
    let next = 0;
    for (const line of lines) {
      const day = dayNumber(line.day);
      while ((entries[next]?.day ?? day) < day - this.days) next++;
      if ((entries[next]?.day ?? Number.POSITIVE_INFINITY) <= day + this.days) this.pair(line, entries[next++]);
    }
  }

  /** Splits them into runs whose lines compete for the same journals. */
  *runsOf(lines: Line[], entries: Candidate[]): Generator<{ lines: Line[]; entries: Candidate[] }> {
    let run = { lines: [] as Line[], entries: [] as Candidate[] };
    let next = 0;
    for (const line of lines) {
      const day = dayNumber(line.day);
      if ((run.entries.at(-1)?.day ?? Number.NEGATIVE_INFINITY) < day - this.days) {
        yield run;
        run = { lines: [], entries: [] };
      }
      for (let entry = entries[next]; entry && entry.day <= day + this.days; entry = entries[++next]) {
        if (entry.day >= day - this.days) run.entries.push(entry);
      }
      run.lines.push(line);
    }
    yield run;
  }
}

/**
 * Gives each line at most one journal: the one booked from it, else by id or reference, else by amount and date. A line
 * whose key is among `held` takes only its booking.
 */
export async function matchLines(
  lines: readonly Line[],
  entries: readonly Candidate[],
  held: ReadonlySet<string>,
  days: number,
): Promise<Matching> {
  const matcher = new Matcher(lines, entries, days);
  const lineNames = (line: Line) => lower(namesIn(line));
  const entryNames = (entry: Candidate) => lower([entry.resource_id, entry.reference]);
  const ifAlone = (into: Map<Line, Match>) => (own: Line[], theirs: Candidate[]) =>
    own.length === 1 && theirs.length === 1 && matcher.pair(own[0], theirs[0], into);

  await matcher.eachGroup(
    ({ key }) => [key],
    ({ booking_key }) => lower([booking_key]),
    ifAlone(matcher.result.matched),
  );
  for (const line of held.size ? matcher.lines : []) if (held.has(line.key)) matcher.lines.delete(line);
  matcher.how = "reference";
  const withAmount = (names: string[], amount: bigint) => names.map((name) => `${amount} ${name}`);
  await matcher.eachGroup(
    (line) => withAmount(lineNames(line), line.amount),
    (entry) => withAmount(entryNames(entry), entry.amount),
    (own, theirs) =>
      own.length === 1 && theirs.length === 1
        ? matcher.pair(own[0], theirs[0])
        : matcher.pairByDate(own, theirs, false),
  );
  // A journal and its reversal that no line names come to nothing, and must not be taken for another movement.
  const reversed = new Set(entries.map(({ reverses }) => reverses));
  const byNumber = new Map(
    [...matcher.entries].flatMap((entry) => (reversed.has(entry.number) ? [[entry.number, entry]] : [])),
  );
  const undone = [...matcher.entries].flatMap((entry) =>
    entry.reverses && byNumber.has(entry.reverses) ? [entry, byNumber.get(entry.reverses) as Candidate] : [],
  );
  for (const entry of undone) matcher.entries.delete(entry);

  await matcher.eachGroup(lineNames, entryNames, ifAlone(matcher.result.mismatched));
  // A line that gives the provider's id of some other movement is not this one, however alike they are.
  const prefixOf = (id: string | null) => /^([a-z]{2,8})_\w{6,}$/.exec(id ?? "")?.[1];
  const prefixes = new Set<string | undefined>();
  await forEachInSlices(entries, ({ resource_id }) => prefixes.add(prefixOf(resource_id)));
  prefixes.delete(undefined);
  await forEachInSlices(
    matcher.lines,
    (line) => line.references.map(prefixOf).some((prefix) => prefixes.has(prefix)) && matcher.lines.delete(line),
  );
  matcher.how = "amount_and_date";
  const byAmount = () =>
    matcher.eachGroup(
      ({ amount }) => [String(amount)],
      ({ amount }) => [String(amount)],
      (own, theirs) => matcher.pairByDate(own, theirs, true),
    );
  await byAmount();
  // The bank may still show both.
  const spare = [...matcher.entries];
  for (const line of matcher.result.ambiguous.keys()) matcher.lines.delete(line);
  matcher.entries.clear();
  for (const entry of undone.sort((a, b) => a.day - b.day)) matcher.entries.add(entry);
  await byAmount();
  const taken = new Set(undone.flatMap((entry) => (matcher.entries.has(entry) ? [] : [entry.number, entry.reverses])));
  const halves = [...matcher.entries].filter(({ number, reverses }) => taken.has(reverses ?? number));
  return { ...matcher.result, spare: [...spare, ...halves] };
}
