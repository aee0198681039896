import { defineMessages } from "../../platform/values/message.ts";
export const say = defineMessages({
  not_vouched_for: {
    en: "its checksum does not vouch for the id, the status and the amount, so the transaction {id} is fetched",
    es: "su firma no respalda el id, el estado y el valor, así que la transacción {id} se consulta aparte",
  },
  wompi_payout: {
    en: "it is about money going out through Pagos a Terceros, which is not read",
    es: "es de dinero que sale por Pagos a Terceros, que no se lee",
  },
  only_pesos: {
    en: "must be COP, since the checksum does not cover it",
    es: "debe ser COP, pues la firma no la cubre",
  },
});
