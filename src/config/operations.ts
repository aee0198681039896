import { exportOperations } from "../accounting/operations.ts";
import { voucherOperations } from "../accounting/vouchers/operations.ts";
import { commandOperations } from "../commands/operations.ts";
import { feedOperations } from "../feed/operations.ts";
import { accountOperations } from "../ledger/accounts/operations.ts";
import { ledgerOperations } from "../ledger/operations.ts";
import { reportOperations } from "../ledger/reports/operations.ts";
import { tokenOperations } from "../merchants/tokens/operations.ts";
import { orderOperations } from "../orders/operations.ts";
import { batchOperations } from "../payouts/operations.ts";
import { partyOperations } from "../payouts/parties/operations.ts";
import { exceptionOperations, voidingOperations } from "../posting/operations.ts";
import { privacyOperations } from "../privacy/operations.ts";
import { gatewayOperations } from "../reconcile/gateways/operations.ts";
import { reconciliationOperations } from "../reconcile/provider/operations.ts";
import { reversalOperations, statementOperations } from "../reconcile/statements/operations.ts";
import { verificationOperations } from "../reconcile/verify/operations.ts";
import { closingOperations, overviewOperations, statusOperations } from "../status/operations.ts";
import { eventOperations, journalOperations, resourceOperations } from "../timeline/operations.ts";

/** Every operation, by its id. Generated clients name their methods by the id, so it must never change. */
export const OPERATIONS = {
  ...batchOperations,
  ...commandOperations,
  ...feedOperations,
  ...eventOperations,
  ...voidingOperations,
  ...journalOperations,
  ...resourceOperations,
  ...exceptionOperations,
  ...orderOperations,
  ...partyOperations,
  ...gatewayOperations,
  ...ledgerOperations,
  ...reversalOperations,
  ...statementOperations,
  ...closingOperations,
  ...statusOperations,
  ...overviewOperations,
  ...verificationOperations,
  ...privacyOperations,
  ...reconciliationOperations,
  ...reportOperations,
  ...accountOperations,
  ...exportOperations,
  ...voucherOperations,
  ...tokenOperations,
};

export type OperationId = keyof typeof OPERATIONS;

export type AnswerOf<Id extends OperationId> = Awaited<ReturnType<(typeof OPERATIONS)[Id]["run"]>>;
