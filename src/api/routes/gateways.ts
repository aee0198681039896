import type { Outbox } from "../../commands/outbox.ts";
import { settlementInput } from "../../reconcile/gateways/options.ts";
import { gatewaysInput, gatewaysView, readGateways } from "../../reconcile/gateways/report.ts";
import { settlementView, uploadSettlement } from "../../reconcile/gateways/upload.ts";
import { MAX_FILE_BYTES } from "../../reconcile/statements/file/isolated.ts";
import type { Api } from "../api.ts";
import { routesOf } from "../route.ts";
export function gatewayRoutes(api: Api, { db, clock }: Outbox): void {
  const route = routesOf(api, "Gateways");
  route(
    "GET /v1/reports/gateways",
    {
      id: "getGateways",
      summary: "See what each gateway owes, since when, and what it kept",
      query: gatewaysInput,
      answer: gatewaysView,
    },
    ({ merchant, query }) => readGateways(db, merchant, query, clock()),
  );
  route(
    "POST /v1/settlements",
    {
      id: "uploadSettlement",
      summary: "Book a gateway's settlement report",
      query: settlementInput,
      upload: "A CSV, XLSX or HTML file.",
      answer: settlementView,
    },
    async ({ caller, query, c }) => uploadSettlement(db, caller, query, await c.var.readBody(MAX_FILE_BYTES)),
  );
}
