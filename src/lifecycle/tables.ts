export type Flow = "in" | "out";

interface Table {
  /** States from first to last. Those that share a rank may alternate: the provider's time decides, then their place. */
  ranks: readonly (readonly string[])[];
  /** States in which the money has moved. Entering one posts a journal; leaving for another state reverses it. */
  settled?: readonly string[];
  /** States in which the money is expected, and counts as pending. */
  open?: readonly string[];
  /** The open state that a payer who walks away leaves it in. */
  abandoned?: string;
  /** Two sets of states that no true history has both of. */
  exclusive?: readonly [readonly string[], readonly string[]];
  /** The resource has one state for good, so that another is a conflict. */
  isFixed?: boolean;
  /** Which way it moves cash, or that for each state. */
  flow?: Flow | Record<string, Flow>;
  /** The account opposite cash. Without one, the movement's purpose decides. */
  account?: string;
  /** It is between the merchant and the gateway, so a posting rule takes it only by naming its kind. */
  isMerchantsOwn?: boolean;
  /** A buyer's payment, which an order should have only one kind of. */
  isSale?: boolean;
  /** Money in that a transfer may send back. */
  isRefundable?: boolean;
  /** It may repeat another movement's money under an id of its own, in these accounts. */
  mayRepeat?: "same_account" | "any_account";
}

export interface Lifecycle extends Table {
  kind: string;
}

/** Kinds of resource, with the words for them and for their states. In English a name may stand for itself. */
export interface Kinds<Kind extends string = string> {
  lifecycles: Record<Kind, Lifecycle>;
  words: { en: Record<string, string>; es: Record<string, string> };
}

export function defineKinds<const T extends Record<string, Table>>(
  tables: T,
  words: { en: Record<string, string>; es: Record<(keyof T & string) | T[keyof T]["ranks"][number][number], string> },
): Kinds<keyof T & string> {
  const lifecycles = Object.entries(tables).map(([kind, table]) => [kind, { kind, ...table }]);
  return { lifecycles: Object.fromEntries(lifecycles), words };
}

/** A payment and its parts, which any provider may report. */
export const PAYMENT_KINDS = defineKinds(
  {
    payment: {
      ranks: [["created"], ["failed", "authorized"], ["canceled"], ["captured"], ["voided"]],
      open: ["created", "authorized"],
      abandoned: "created",
      flow: "in",
    },
    capture: {
      // `superseded` was a running total, and a later capture holds its money too.
      ranks: [["succeeded"], ["superseded"], ["voided"]],
      settled: ["succeeded"],
      flow: "in",
      account: "income:sales",
      isSale: true,
    },
    refund: {
      // `released` gave back the part of an authorisation that was never captured.
      ranks: [["pending"], ["succeeded"], ["failed"], ["released"]],
      settled: ["succeeded"],
      open: ["pending"],
      flow: "out",
      account: "income:refunds",
    },
    dispute: {
      ranks: [["opened"], ["lost", "won"]],
      settled: ["opened", "lost"],
      flow: "out",
      account: "expenses:disputes",
      isMerchantsOwn: true,
    },
    // Apart from its dispute, since any one of that one's events may tell it, and a win does not return it.
    dispute_fee: {
      ranks: [["charged"]],
      settled: ["charged"],
      flow: "out",
      account: "expenses:fees",
      isMerchantsOwn: true,
    },
    // A dispute whose money comes with the gateway's settlements.
    chargeback: { ranks: [["inquiry"], ["opened"], ["closed", "lost", "won"]] },
  },
  {
    en: {},
    es: {
      payment: "pago",
      capture: "captura",
      refund: "reembolso",
      dispute: "contracargo",
      dispute_fee: "comisión de contracargo",
      chargeback: "contracargo",
      charged: "cobrado",
      closed: "cerrado",
      inquiry: "en consulta",
      lost: "perdido",
      opened: "abierto",
      released: "liberado",
      superseded: "reemplazada",
      voided: "anulado",
      won: "ganado",
      authorized: "autorizado",
      canceled: "cancelado",
      captured: "capturado",
      created: "creado",
      failed: "fallido",
      pending: "pendiente",
      succeeded: "exitoso",
    },
  },
);

const POSTS_ITS_LEGS = {
  ranks: [["credited", "debited"]],
  settled: ["credited", "debited"],
  isFixed: true,
  flow: { credited: "in", debited: "out" },
} as const;

/** The way of a gateway's money to the bank. */
export const SETTLEMENT_KINDS = defineKinds(
  {
    // A row of the gateway's own ledger.
    settlement: POSTS_ITS_LEGS,
    // One side of an exchange between two currencies.
    conversion: POSTS_ITS_LEGS,
  },
  {
    en: {},
    es: { settlement: "liquidación", conversion: "cambio de moneda", credited: "acreditado", debited: "debitado" },
  },
);

const PARTS = new Set(Object.keys(PAYMENT_KINDS.lifecycles).filter((kind) => kind !== "payment"));

/** The id of such a resource is unique only within its payment. */
export const isPartOfPayment = (kind: string): boolean => PARTS.has(kind);

/** The state is one in which money was to move, and did not or came back. */
export const isFailure = ({ flow, settled = [], open = [] }: Lifecycle, state: string): boolean =>
  typeof flow === "string" &&
  ![...settled, ...open, "captured", "superseded", "refunded", "partially_refunded"].includes(state);
