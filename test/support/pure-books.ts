import { readEvent } from "../../src/inbox/read.ts";
import { decide } from "../../src/lifecycle/decide.ts";
import { flowOf } from "../../src/lifecycle/resource.ts";
import { readTerms } from "../../src/lifecycle/terms.ts";
import { tally } from "./compare.ts";
import { dayInBogota } from "./histories.ts";

const SOURCES = { mono: "mono", payments: "standard" };

export const factsOf = ({ source, body }) =>
  readEvent({ name: source, provider: SOURCES[source], ignore: [] }, Buffer.from(JSON.stringify(body))).facts;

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
