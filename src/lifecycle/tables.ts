export interface Lifecycle {
  /** States from first to last. Those that share a rank may alternate: the provider's time decides, then their place. */
  ranks: string[][];
  /** States in which the money has moved. Entering one posts a journal; leaving for another state reverses it. */
  settled?: string[];
  /** States in which the money is expected, and counts as pending. */
  open?: string[];
  /** Two sets of states that no true history has both of. */
  exclusive?: [string[], string[]];
  /** The resource has one state for good, so that another is a conflict. */
  isFixed?: boolean;
  /** The id is unique only within the parent payment. */
  isPartOfPayment?: boolean;
}

const TABLES = {
  payment: {
    ranks: [["created"], ["failed", "authorized"], ["canceled"], ["captured"]],
    open: ["created", "authorized"],
  },
  capture: {
    ranks: [["succeeded"]],
    settled: ["succeeded"],
    isPartOfPayment: true,
  },
  refund: {
    ranks: [["pending"], ["succeeded"], ["failed"]],
    settled: ["succeeded"],
    open: ["pending"],
    isPartOfPayment: true,
  },
  collection_intent: {
    ranks: [["created"], ["in_progress"], ["approved_in_provider"], ["failed"], ["account_credited"]],
    settled: ["account_credited"],
    open: ["created", "in_progress", "approved_in_provider"],
    exclusive: [["failed"], ["account_credited"]],
  },
  collection_attempt: {
    ranks: [["created"], ["rejected", "failed"], ["successful"]],
    settled: ["successful"],
    open: ["created"],
    exclusive: [["rejected", "failed"], ["successful"]],
  },
  collection: {
    ranks: [["created"], ["ready", "minimum_paid", "paid"], ["failed", "discarded"]],
  },
  bank_transfer: {
    ranks: [["created"], ["in_progress"], ["cancelled", "duplicated", "declined", "approved"]],
    settled: ["approved"],
    open: ["created", "in_progress"],
  },
  outgoing_transfer: {
    ranks: [
      ["created"],
      ["processing"],
      ["target_resolved"],
      ["held"],
      ["sent_to_breb_provider"],
      ["canceled", "failed"],
      ["successful", "reversed", "reapplied"],
    ],
    settled: ["successful", "reapplied"],
    open: ["created", "processing", "target_resolved", "held", "sent_to_breb_provider"],
    exclusive: [
      ["canceled", "failed"],
      ["successful", "reversed", "reapplied"],
    ],
  },
  deposit: {
    ranks: [["credited"]],
    settled: ["credited"],
  },
  ledger_transaction: {
    ranks: [["hold", "release", "credit", "debit"]],
    settled: ["credit", "debit"],
    isFixed: true,
  },
  card_transaction: {
    ranks: [
      [
        "authorization_approved",
        "authorization_declined",
        "authorization_reversed",
        "withdrawal",
        "credit_adjustment",
        "debit_adjustment",
        "force_debit",
        "refund",
        "reconciliation",
      ],
    ],
  },
} satisfies Record<string, Lifecycle>;

export type Kind = keyof typeof TABLES;

export const LIFECYCLES: Record<Kind, Lifecycle> = TABLES;

export const KINDS = Object.keys(TABLES) as [Kind, ...Kind[]];
