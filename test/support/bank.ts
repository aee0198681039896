import { credited, newId, transfer } from "./events.ts";

export const noon = (day) => `2026-03-${String(day).padStart(2, "0")}T17:00:00Z`;

/** An account of its own, with payments given as [day, pesos, more]; negative pesos are transfers out. */
export const booksOf =
  (app) =>
  async (...payments) => {
    const id = newId("acc");
    const make = ([day, pesos, more]) =>
      (pesos > 0 ? credited : (fields) => transfer("approved", fields))({
        account: id,
        amount: Math.abs(pesos) * 100,
        time: noon(day),
        ...more,
      });
    const journals = (await app.play(...payments.map(make))).map((event) => event.journals[0].id);
    const account = `assets:mono:${id}`;
    const uploadTo = async (query, ...lines) =>
      (
        await app.post(
          `/v1/statements?${new URLSearchParams({ account, amount_sign: "money_in", ...query })}`,
          ["fecha,referencia,concepto,valor", ...lines].join("\n"),
        )
      ).json;
    return { id, account, journals, uploadTo, upload: (...lines) => uploadTo({}, ...lines) };
  };

export const found = ({ matched, differences }) => [matched, ...differences.map(({ kind, row }) => `${kind} ${row}`)];
