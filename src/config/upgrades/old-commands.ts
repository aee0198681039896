import { and, eq, inArray, isNull, type SQL, sql } from "drizzle-orm";
import { updateCommand } from "../../commands/change.ts";
import { lockCommand } from "../../commands/rows.ts";
import { commands } from "../../commands/schema.ts";
import { isInLane } from "../../commands/take.ts";
import { writeBooks } from "../../merchants/books/write.ts";
import type { Merchant } from "../../merchants/merchant.ts";
import type { Services } from "../../merchants/services.ts";
import type { Db } from "../../platform/db/database.ts";
import { PROVIDERS } from "../../providers/all.ts";
import { PRIORITIES } from "../../providers/client.ts";

/**
 * Takes over the commands that version 0.1 left. Unfinished ones get today's credential, so that a later change of it is
 * noticed. One that Mono paid twice may have been failed by the return of one payment, and is judged again.
 */
export async function adoptOldCommands({ db, connectionOf }: Services, merchant: Merchant): Promise<void> {
  for (const source of [...merchant.sources.values()].filter(
    ({ api, provider }) => api && PROVIDERS[provider].commands,
  )) {
    for (const channel of source.api?.channels ?? [])
      for (const priority of PRIORITIES)
        await adopt(
          db,
          merchant,
          isInLane({ source, channel, priority }),
          connectionOf(merchant, source.name, channel).paceFor(channel, priority).fingerprint,
        );
  }
}

async function adopt(db: Db, merchant: Merchant, among: SQL | undefined, credential: string): Promise<void> {
  const isLeft = and(eq(commands.merchant, merchant.id), isNull(commands.credential), among);
  await db.transaction((tx) =>
    tx
      .update(commands)
      .set({ credential })
      .where(and(isLeft, inArray(commands.state, ["queued", "unknown"]))),
  );
  const wasPaidTwice = and(isLeft, eq(commands.state, "failed"), sql`jsonb_array_length(records) > 1`);
  for (const { id } of await db.select({ id: commands.id }).from(commands).where(wasPaidTwice))
    await writeBooks(db, merchant, async (books) => updateCommand(books, await lockCommand(books, id), { credential }));
}
