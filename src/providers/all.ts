import { bold } from "./bold/provider.ts";
import { epayco } from "./epayco/provider.ts";
import { mercadopago } from "./mercadopago/provider.ts";
import { mono } from "./mono/provider.ts";
import { payu } from "./payu/provider.ts";
import { report } from "./report/provider.ts";
import { standard } from "./standard/provider.ts";
import { stripe } from "./stripe/provider.ts";
import { wompi } from "./wompi/provider.ts";

export const PROVIDERS = { mono, standard, stripe, wompi, mercadopago, bold, payu, epayco, report };
