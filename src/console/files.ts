import { promisify } from "node:util";
import { deflate, inflate } from "node:zlib";
import { Refusal } from "../platform/values/refusal.ts";
import { MAX_FILE_BYTES } from "../sheets/read/isolated.ts";
import { say } from "./messages.ts";
import type { Fields } from "./page-request.ts";

/** A file as a hidden field, since a page without scripts cannot keep the one that was chosen. */
export const carry = async (file: Uint8Array): Promise<string> =>
  (await promisify(deflate)(file)).toString("base64url");

/** The file that was chosen, or else the one that the form carried. */
export async function fileOf(form: Fields, chosen: Uint8Array): Promise<Uint8Array> {
  if (chosen.length > MAX_FILE_BYTES)
    throw new Refusal(413, "body_too_large", say.file_too_large({ mebibytes: MAX_FILE_BYTES / 2 ** 20 }));
  if (chosen.length || !form.carried) return chosen;
  return promisify(inflate)(Buffer.from(form.carried, "base64url"), { maxOutputLength: MAX_FILE_BYTES }).catch(() => {
    throw new Refusal(400, "bad_request", say.form_unreadable());
  });
}
