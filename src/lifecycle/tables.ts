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
      ranks: [["created"], ["failed", "authorized"], ["canceled"], ["captured"]],
      open: ["created", "authorized"],
      flow: "in",
    },
    capture: {
      ranks: [["succeeded"]],
      settled: ["succeeded"],
      flow: "in",
      account: "income:sales",
      isSale: true,
    },
    refund: {
      ranks: [["pending"], ["succeeded"], ["failed"]],
      settled: ["succeeded"],
      open: ["pending"],
      flow: "out",
      account: "income:refunds",
    },
  },
  {
    en: {},
    es: {
      payment: "pago",
      capture: "captura",
      refund: "reembolso",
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

/** The id of such a resource is unique only within its payment. */
export const isPartOfPayment = (kind: string): boolean => kind === "capture" || kind === "refund";
