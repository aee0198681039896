import type { Command } from "../commands/schema.ts";
import type { Transition } from "../ledger/resources/save.ts";
import type { Effect } from "../lifecycle/decide.ts";
import type { Fact } from "../lifecycle/resource.ts";
export interface Decided extends Transition {
  effects: Effect[];
  /** The event that was being decided, if it was one, and the resource that it is about. */
  event_seq?: number;
  subject?: Fact;
  /** The command that brought that about. */
  command?: Pick<Command, "account" | "refund_of" | "taxes"> | undefined;
}
