import type { FC } from "hono/jsx";
import { commandsAt } from "../../../merchants/merchant.ts";
import type { Bank } from "../../../providers/api.ts";
import { Accounts, Field } from "../../forms.tsx";
import type { Fields, PageRequest } from "../../page-request.ts";

/** The fields `account_id` and `source`, which suggest the Mono accounts that the books know. */
export const PayingAccount: FC<{ v: PageRequest; accounts: string[]; from: Fields; list: string }> = ({
  v,
  accounts,
  from,
  list,
}) => {
  const sources = [...v.merchant.sources.values()].filter((source) =>
    commandsAt(source).some(([, { batching }]) => batching),
  );
  const cash = accounts.flatMap((name) =>
    sources.some((source) => name.startsWith(`assets:${source.name}:`))
      ? decodeURIComponent(name.split(":")[2] ?? "")
      : [],
  );
  return (
    <>
      <Field
        label={v.t("Mono account that pays", "Cuenta de Mono que paga")}
        name="account_id"
        list={list}
        from={{ account_id: cash.length === 1 ? cash[0] : undefined, ...from }}
        required
      />
      <Accounts v={v} id={list} names={cash} />
      {sources.length > 1 ? (
        <Field
          label={v.t("Source", "Fuente")}
          name="source"
          from={from}
          options={sources.map(({ name }) => [name, name])}
        />
      ) : (
        <input type="hidden" name="source" value={sources[0]?.name} />
      )}
    </>
  );
};

/** None while Mono's list cannot be had. */
export const banksAt = async (v: PageRequest, source: string | undefined): Promise<Bank[]> =>
  (await v.ask("listBanks", { query: { source } }).catch(() => ({ data: [] }))).data;
