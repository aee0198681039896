import { z } from "zod";
import { defineOperation, numbered, tagged } from "../../merchants/operation.ts";
import { cancelRun, getRun, listRuns } from "../../merchants/runs/runs.ts";
import { pageOf, shortPageInput } from "../../platform/db/page.ts";
import { requestVouchers, toVoucherRunView, voucherRunInput, voucherRunView } from "./run.ts";

export const voucherOperations = tagged("Reports", {
  startVouchers: defineOperation({
    route: "POST /v1/voucher-runs",
    summary: "Send Siigo or Alegra the journals that it does not have, or see what it lacks for them",
    showsPeople: true,
    key: "optional",
    status: 202,
    body: voucherRunInput,
    answer: z.object({ id: z.string() }),
    run: ({ db, caller, body }) => requestVouchers(db, caller, body),
  }),
  listVoucherRuns: defineOperation({
    route: "GET /v1/voucher-runs",
    summary: "List runs of vouchers, newest first",
    showsPeople: true,
    query: shortPageInput,
    answer: pageOf(voucherRunView),
    async run({ db, merchant, query }) {
      const page = await listRuns(db, merchant, "vouchers", query);
      return { ...page, data: page.data.map(toVoucherRunView) };
    },
  }),
  getVoucherRun: defineOperation({
    route: "GET /v1/voucher-runs/{id}",
    summary: "Read a run of vouchers",
    showsPeople: true,
    params: numbered,
    answer: voucherRunView,
    run: async ({ db, merchant, params }) => toVoucherRunView(await getRun(db, merchant, "vouchers", params.id)),
  }),
  cancelVoucherRun: defineOperation({
    route: "POST /v1/voucher-runs/{id}/cancellation",
    summary: "Stop a run of vouchers. What it has sent stays sent",
    showsPeople: true,
    key: "optional",
    params: numbered,
    answer: voucherRunView,
    async run({ db, caller, merchant, params }) {
      await cancelRun(db, caller, "vouchers", params.id);
      return toVoucherRunView(await getRun(db, merchant, "vouchers", params.id));
    },
  }),
});
