import type { OrderAttempt } from "../commands/checkouts/attempts.ts";
import type { Party } from "../commands/parties/schema.ts";
import type { CommandState } from "../commands/state.ts";
import type { ExceptionKind } from "../exceptions/kinds.ts";
import type { ExceptionView } from "../exceptions/list.ts";
import type { exceptions } from "../exceptions/schema.ts";
import type { Status } from "../inbox/schema.ts";
import type { Receipt } from "../inbox/store.ts";
import type { ExpectedState } from "../ledger/allocation/shares.ts";
import type { DecisionAction } from "../ledger/resources/schema.ts";
import type { Run } from "../merchants/runs/runs.ts";
import type { RunKind } from "../merchants/runs/schema.ts";
import type { TokenView } from "../merchants/tokens/manage.ts";
import type { BatchRole } from "../payouts/columns.ts";
import type { BatchView } from "../payouts/view.ts";
import type { RecordKind } from "../privacy/places.ts";
import type { ReportRole } from "../reconcile/gateways/options.ts";
import type { DifferenceView } from "../reconcile/provider/differences.ts";
import type { Role } from "../reconcile/statements/file/headings.ts";
import type { StatementDifference } from "../reconcile/statements/view.ts";

type Word =
  | Status
  | Receipt
  | CommandState
  | ExceptionKind
  | RunKind
  | DecisionAction
  | RecordKind
  | Role
  | ReportRole
  | ExpectedState
  | Party["kind"]
  | "paused"
  | "sale"
  | "prefix"
  | "minimum"
  | "document_number"
  | OrderAttempt["state"]
  | BatchRole
  | BatchView["state"]
  | TokenView["state"]
  | "as_of"
  | "batch"
  | "cancel"
  | "cost_center"
  | "counterparty_document"
  | "counterparty_name"
  | "cursor"
  | "depth"
  | "expected_payment"
  | "kind"
  | "older_than_days"
  | "order"
  | "state"
  | "first_number"
  | "voucher_type"
  | "code"
  | "month"
  | "seal"
  | "target"
  | "exported"
  | "withhold"
  | "account_id"
  | "checking_account"
  | "electronic_deposit"
  | "expires_at"
  | "repeats"
  | "corrects"
  | "journal_id"
  | "refund_of"
  | "savings_account"
  | "scopes"
  | "source"
  | "total"
  | "resource_id"
  | "splits"
  | "counterparty_nit"
  | "contains"
  | "journal_ids"
  | "layout"
  | "rows"
  | "save_layout"
  | "third_party"
  | "year"
  | "document"
  | Run["state"]
  | NonNullable<(typeof exceptions.$inferSelect)["action"]>
  | ExceptionView["state"]
  | DifferenceView["kind"]
  | StatementDifference["kind"]
  | "paid"
  | "not_paid"
  | "resend"
  | "refunded"
  | "partially_refunded"
  | "healed"
  | "signature_expired"
  | "signature_mismatch"
  | "signature_missing"
  | "point"
  | "comma"
  | "date"
  | "amount"
  | "account"
  | "action"
  | "currency"
  | "description"
  | "effective_at"
  | "from"
  | "ids"
  | "note"
  | "postings"
  | "row"
  | "through"
  | "to";

/** Asiento's own states and kinds. In English each is its own name, with spaces. */
export const SPANISH: Record<Word, string> = {
  code: "código",
  sale: "venta",
  month: "mes",
  seal: "sello",
  target: "programa",
  exported: "lo que se descargó en archivo",
  withhold: "retenciones",
  sale_untold: "venta sin webhook",
  abandoned: "abandonado",
  charged_back: "con contracargo",
  party: "tercero",
  return: "devolver un artículo",
  seller: "vendedor",
  supplier: "proveedor",
  employee: "empleado",
  paused: "en pausa",
  prefix: "cuentas",
  minimum: "mínimo",
  document_number: "documento",
  attempt_pending: "pago sin decidir",
  authorized: "autorizado",
  creating: "creándose",
  ended: "terminado",
  account_id: "cuenta de Mono",
  account_number: "número de cuenta",
  account_type: "tipo de cuenta",
  active: "vigente",
  awaiting_approval: "por aprobar",
  awaiting_code: "espera el código en Mono",
  bank: "banco",
  checking_account: "corriente",
  configured: "configurado",
  document_type: "tipo de documento",
  electronic_deposit: "depósito electrónico",
  expired: "vencido",
  expires_at: "último día",
  key: "llave Bre-B",
  ledger_account: "cuenta contable",
  name: "nombre",
  repeats: "lote que repite",
  revoked: "revocado",
  savings_account: "ahorros",
  scopes: "permisos",
  sending: "enviando",
  source: "fuente",
  total: "total",
  audit_entry: "auditoría",
  balance: "saldo",
  booking_rule: "regla",
  contains: "palabras",
  counterparty_nit: "NIT",
  credit: "crédito",
  debit: "débito",
  direction: "naturaleza",
  fee: "descuento",
  awaiting: "por pagar",
  overdrawn: "cuenta sobregirada",
  overpaid: "pagado de más",
  partly_paid: "pagado en parte",
  partly_refunded: "reembolsado en parte",
  reclassification: "reclasificación",
  voiding: "anulación",
  voided: "anulado",
  decision: "decisión",
  void: "anular",
  unvoid: "deshacer la anulación",
  move: "mover a otra cuenta",
  unmove: "deshacer el traslado",
  apply: "aplicar a un pedido",
  unapply: "retirar del pedido",
  amend: "modificar su pedido",
  cancel_order: "cancelar su pedido",
  resource_id: "id del pago",
  splits: "repartos",
  fee_iva: "IVA de la comisión",
  gmf: "GMF",
  gross: "bruto",
  id: "id",
  retefuente: "retefuente",
  reteica: "reteICA",
  reteiva: "reteIVA",
  type: "tipo",
  withheld: "otras retenciones",
  journal_ids: "asientos",
  layout: "formato",
  net: "neto",
  reference: "referencia",
  refund: "reembolso",
  rows: "filas",
  save_layout: "nombre del formato",
  status: "estado",
  third_party: "tercero",
  time: "hora",
  zone: "zona horaria",
  year: "año",
  change: "cambio notificado",
  command: "instrucción",
  document: "documento",
  event: "evento",
  exception: "excepción",
  journal: "asiento",
  resource: "pago",
  retention: "retención de datos",
  run: "ejecución",
  statement: "extracto",
  stored_answer: "respuesta guardada",
  accepted: "aceptado",
  account: "cuenta",
  action: "decisión",
  amount: "valor",
  currency: "moneda",
  description: "descripción",
  effective_at: "fecha",
  from: "desde",
  ids: "selección",
  note: "nota",
  postings: "partidas",
  row: "fila",
  through: "hasta",
  to: "hasta",
  amount_differs: "se pagó otro valor",
  amount_mismatch: "otro valor",
  applied: "aplicado",
  canceled: "cancelado",
  cleared: "su causa terminó",
  as_of: "fecha de corte",
  batch: "lote",
  cancel: "cancelar",
  cost_center: "centro de costos",
  counterparty_document: "documento",
  counterparty_name: "tercero",
  cursor: "página",
  depth: "niveles",
  expected_payment: "pedido",
  kind: "tipo",
  older_than_days: "días",
  order: "orden",
  state: "estado",
  first_number: "primer consecutivo",
  voucher_type: "tipo de comprobante",
  vouchers: "comprobantes",
  comma: "coma",
  assign: "cuenta asignada",
  closing: "cierre",
  corrects: "lote que corrige",
  journal_id: "asiento",
  refund_of: "pago reembolsado",
  command_lost: "instrucción perdida",
  defaults_changed: "reglas nuevas",
  history_unchecked: "historia sin revisar",
  long_wait: "espera larga",
  live_event_ignored: "evento real ignorado",
  money_unapplied: "dinero sin aplicar",
  reference_near: "referencia parecida",
  same_money: "posible mismo dinero",
  upgrade: "actualización",
  command_revived: "instrucción que sigue en curso",
  command_unknown: "instrucción incierta",
  conflict: "en conflicto",
  contradiction: "contradicción",
  date: "fecha",
  dated_ahead: "fecha futura",
  dead: "agotado",
  delivery_conflict: "entrega en conflicto",
  differs_at_provider: "distinto en la pasarela",
  fetch_failing: "consulta fallida",
  missing_at_provider: "falta en la pasarela",
  money_not_settled: "dinero sin liquidar",
  needs_review: "por revisar",
  dismiss: "descartada",
  done: "terminada",
  duplicate: "duplicado",
  event_dead: "evento agotado",
  event_invalid: "evento inválido",
  failed: "fallido",
  healed: "corregida",
  ignored: "ignorado",
  invalid: "inválido",
  lookalike: "posible duplicado",
  missing_in_books: "faltaba en los libros",
  movement_conflict: "movimiento en conflicto",
  not_paid: "no pagada",
  older_state: "estado atrasado",
  only_in_books: "solo en los libros",
  only_in_statement: "solo en el extracto",
  open: "abierta",
  opening_redone: "saldo inicial rehecho",
  opening_undone: "saldo inicial deshecho",
  paid: "pagado",
  paid_after_failure: "pagada tras fallar",
  paid_twice: "pagada dos veces",
  partially_refunded: "reembolsado en parte",
  pending: "pendiente",
  point: "punto",
  post: "contabilizada",
  posted_before_answer: "contabilizada en otra cuenta",
  queued: "en cola",
  reconciliation: "conciliación",
  refund_waiting: "reembolso en espera",
  refunded: "reembolsado",
  reject: "rechazada",
  rejected: "rechazado",
  resend: "reenviar",
  resolved: "resuelta",
  running: "en curso",
  settled: "liquidado",
  several_candidates: "varios candidatos",
  signature_expired: "firma vencida",
  signature_mismatch: "firma no coincide",
  signature_missing: "sin firma",
  stale: "tardío",
  state_mismatch: "otro estado",
  stuck_open: "sin terminar",
  unknown: "incierto",
  verification: "verificación",
  waiting: "en espera",
};

/** Providers' commonest reasons for a decline. Any other is shown as it came. */
export const DECLINE_CODES = {
  account_blocked: "la cuenta de destino está bloqueada",
  account_closed: "la cuenta de destino está cerrada",
  account_inactive: "la cuenta de destino está inactiva",
  account_not_found: "la cuenta de destino no existe",
  amount_exceeds_balance_limit: "la cuenta de destino superaría su tope de saldo",
  amount_exceeds_max_limit: "el valor supera el tope",
  breb_timeout: "Bre-B no respondió a tiempo",
  card_declined: "el banco rechazó la tarjeta",
  cc_rejected_bad_filled_security_code: "código de seguridad errado",
  cc_rejected_call_for_authorize: "el banco pide que el titular lo autorice",
  cc_rejected_high_risk: "rechazado por riesgo",
  cc_rejected_insufficient_amount: "fondos insuficientes",
  cc_rejected_other_reason: "el banco rechazó la tarjeta",
  creditor_account_not_found: "la cuenta de destino no existe",
  do_not_honor: "el banco rechazó la tarjeta",
  expired_card: "tarjeta vencida",
  generic_decline: "el banco rechazó la tarjeta",
  incorrect_cvc: "código de seguridad errado",
  insufficient_funds: "fondos insuficientes",
  invalid_account: "la cuenta de destino no es válida",
  invalid_creditor_account: "la cuenta de destino no es válida",
  invalid_document: "el documento no es válido",
  invalid_key_format: "la llave está mal escrita",
  key_not_found: "la llave no existe",
  key_suspended: "la llave está suspendida",
  processing_error: "error al procesar",
  provider_unavailable: "el banco no está disponible",
  risk_control: "rechazado por riesgo",
  target_creditor_mismatch: "la llave es de otra persona",
};
