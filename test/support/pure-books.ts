import { readEvent } from "../../src/inbox/read.ts";
import { otherAccountOf } from "../../src/ledger/allocation/rules.ts";
import { postingsOf, signedAmountOf } from "../../src/ledger/movements.ts";
import { decide } from "../../src/lifecycle/decide.ts";
import { flowOf } from "../../src/lifecycle/resource.ts";
import { readTerms } from "../../src/lifecycle/terms.ts";
import { factsEvent } from "../../src/providers/own-events.ts";
import { tally } from "./compare.ts";
import { dayInBogota } from "./histories.ts";

const read = (source, body) =>
  readEvent(
    { name: source, provider: source === "payments" ? "standard" : source, ignore: [], secrets: [], mode: "live" },
    body,
  );

export const readingOf = ({ source, body }) =>
  read(source, body instanceof Uint8Array ? body : Buffer.from(JSON.stringify(body)));

export const factsOf = (event) => readingOf(event).facts;

/** The facts of an event and of its parts, each as its own stored event gives them. */
export function allFactsOf(event) {
  const { facts, parts = [] } = readingOf(event);
  return [...(facts ? [facts] : []), ...parts.map((part) => read(event.source, factsEvent(part)).facts)];
}

/** What the effects post to each account on each day. */
export const postedByDay = (source, posted) =>
  tally(
    posted.flatMap(({ resource, at, is_reversal }) => {
      const settled = { ...resource, ...readTerms(resource.settled_terms) };
      const shares = [{ account: otherAccountOf(settled, [], { source }), amount: signedAmountOf(settled) }];
      return postingsOf(source, settled, shares).map(({ account, direction, amount, currency }) => [
        `${dayInBogota(at)} ${account} ${currency}`,
        (direction === "debit") === is_reversal ? -amount : amount,
      ]);
    }),
  );

/** Takes events' facts through the state machine, with no database. */
export function decideAll(factLists, { books_start = null } = {}) {
  let family = new Map();
  const [outcomes, effects] = [[], []];
  for (const [index, facts] of factLists.entries()) {
    const decision = decide(family, { seq: index + 1, facts }, { books_start, dayOf: dayInBogota });
    family = decision.family;
    outcomes.push(decision.outcome);
    effects.push(...decision.effects);
  }
  const posted = effects.filter(({ type }) => type === "post");
  const cashByDay = tally(
    posted.map(({ resource, at, is_reversal }) => {
      const { amount, fee } = readTerms(resource.settled_terms);
      return [dayInBogota(at), (flowOf(resource) === "in") === is_reversal ? fee - amount : amount - fee];
    }),
  );
  return { family, outcomes, effects, posted, cashByDay };
}
