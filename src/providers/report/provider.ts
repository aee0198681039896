import { z } from "zod";
import type { Provider } from "../provider.ts";
import { UNTOLD_REFUNDS, voidRows } from "../settlement.ts";

/** A card terminal or a gateway that Asiento knows only by its report. Without webhooks, the report's rows are its sales. */
export const report: Provider = {
  title: "Report",
  settings: { payer_names: z.array(z.string().min(2)).optional() },
  gateway: {
    payer_names: [],
    hidesPayouts: true,
    rowTypes: { ...UNTOLD_REFUNDS, ...voidRows({ account: "income:refunds", flow: "out" }) },
  },
};
