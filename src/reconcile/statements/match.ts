import type { Line } from "./lines.ts";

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

export interface Matching {
  matched: Map<Line, Candidate>;
  mismatched: Map<Line, Candidate>;
  ambiguous: Map<Line, Candidate[]>;
  /** Journals that no line accounts for. */
  spare: Candidate[];
}

const MAX_CANDIDATES = 5;
/** A shorter word in a description may be a reference by chance. */
const MIN_WORD_LENGTH = 6;

export const dayNumber = (day: string): number => Date.parse(day) / 86_400_000;

function groupBy<T>(items: Iterable<T>, keysOf: (item: T) => readonly (string | number)[]): Map<string | number, T[]> {
  const groups = new Map<string | number, T[]>();
  for (const item of items) {
    for (const key of new Set(keysOf(item))) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  }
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

  constructor(
    lines: readonly Line[],
    entries: readonly Candidate[],
    private readonly days: number,
  ) {
    this.lines = new Set(lines.toSorted((a, b) => dayNumber(a.day) - dayNumber(b.day)));
    this.entries = new Set(entries.toSorted((a, b) => a.day - b.day));
  }

  pair(line: Line | undefined, entry: Candidate | undefined, into = this.result.matched): void {
    if (!line || !entry || !this.lines.has(line) || !this.entries.has(entry)) return;
    this.lines.delete(line);
    this.entries.delete(entry);
    into.set(line, entry);
  }

  /** Calls `decide` with the lines and the journals that are left and share a key, each in order of date. */
  eachGroup(
    ofLine: (line: Line) => readonly string[],
    ofEntry: (entry: Candidate) => readonly string[],
    decide: (lines: Line[], entries: Candidate[]) => void,
  ): void {
    const entries = groupBy(this.entries, ofEntry);
    for (const [key, lines] of groupBy(this.lines, ofLine)) {
      const sharing = entries.get(key)?.filter((entry) => this.entries.has(entry));
      if (sharing?.length)
        decide(
          lines.filter((line) => this.lines.has(line)),
          sharing,
        );
    }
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

/** Gives each line at most one journal: the one booked from it, else by id or reference, else by amount and date. */
export function matchLines(
  lines: readonly Line[],
  entries: readonly Candidate[],
  keys: ReadonlyMap<Line, string>,
  days: number,
): Matching {
  // A booking that was reversed is as if it had never been made.
  const reversed = new Set(entries.map(({ reverses }) => reverses));
  const withdrawn = new Set(
    entries.filter(({ booking_key, number }) => booking_key && reversed.has(number)).map(({ number }) => number),
  );
  const matcher = new Matcher(
    lines,
    entries.filter(({ number, reverses }) => !withdrawn.has(reverses ?? number)),
    days,
  );
  const lineNames = (line: Line) => lower(namesIn(line));
  const entryNames = (entry: Candidate) => lower([entry.resource_id, entry.reference]);
  const ifAlone = (into: Map<Line, Candidate>) => (own: Line[], theirs: Candidate[]) =>
    own.length === 1 && theirs.length === 1 && matcher.pair(own[0], theirs[0], into);

  matcher.eachGroup(
    (line) => [keys.get(line) ?? ""],
    ({ booking_key }) => lower([booking_key]),
    ifAlone(matcher.result.matched),
  );
  const withAmount = (names: string[], amount: bigint) => names.map((name) => `${amount} ${name}`);
  matcher.eachGroup(
    (line) => withAmount(lineNames(line), line.amount),
    (entry) => withAmount(entryNames(entry), entry.amount),
    (own, theirs) =>
      own.length === 1 && theirs.length === 1
        ? matcher.pair(own[0], theirs[0])
        : matcher.pairByDate(own, theirs, false),
  );
  // A journal and its reversal that no line names come to nothing, and must not be taken for another movement.
  const byNumber = new Map([...matcher.entries].map((entry) => [entry.number, entry]));
  const undone = [...matcher.entries].flatMap((entry) =>
    entry.reverses && byNumber.has(entry.reverses) ? [entry, byNumber.get(entry.reverses) as Candidate] : [],
  );
  for (const entry of undone) matcher.entries.delete(entry);

  matcher.eachGroup(lineNames, entryNames, ifAlone(matcher.result.mismatched));
  // A line that gives the provider's id of some other movement is not this one, however alike they are.
  const prefixOf = (id: string | null) => /^([a-z]{2,8})_\w{6,}$/.exec(id ?? "")?.[1] ?? [];
  const prefixes = new Set(entries.flatMap(({ resource_id }) => prefixOf(resource_id)));
  for (const line of matcher.lines)
    if (line.references.flatMap(prefixOf).some((prefix) => prefixes.has(prefix))) matcher.lines.delete(line);
  const byAmount = () =>
    matcher.eachGroup(
      ({ amount }) => [String(amount)],
      ({ amount }) => [String(amount)],
      (own, theirs) => matcher.pairByDate(own, theirs, true),
    );
  byAmount();
  // The bank may still show both.
  const spare = [...matcher.entries];
  for (const line of matcher.result.ambiguous.keys()) matcher.lines.delete(line);
  matcher.entries.clear();
  for (const entry of undone.sort((a, b) => a.day - b.day)) matcher.entries.add(entry);
  byAmount();
  const taken = new Set([...matcher.result.matched.values()].flatMap(({ number, reverses }) => [number, reverses]));
  const halves = [...matcher.entries].filter(({ number, reverses }) => taken.has(reverses ?? number));
  return { ...matcher.result, spare: [...spare, ...halves] };
}
