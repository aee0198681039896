import { Duplex } from "node:stream";
import type { PGlite } from "@electric-sql/pglite";

const TERMINATE = 0x58;

/** A socket into PGlite, so that one driver and one shape of result serve both databases. */
export function embeddedSocket(pglite: PGlite): Duplex {
  let unread: Buffer = Buffer.alloc(0);

  /** PGlite takes whole protocol messages only. The start-up message alone has no type byte before its length. */
  function takeMessage(): Buffer | undefined {
    if (unread.length < 5) return undefined;
    const length = unread[0] === 0 ? unread.readInt32BE(0) : 1 + unread.readInt32BE(1);
    if (unread.length < length) return undefined;
    const message = unread.subarray(0, length);
    unread = unread.subarray(length);
    return message;
  }

  async function run(): Promise<void> {
    // PGlite never waits for I/O, so a chain of queries would otherwise starve the web server.
    await new Promise(setImmediate);
    const replies: Buffer[] = [];
    for (let message = takeMessage(); message; message = takeMessage()) {
      if (message[0] === TERMINATE) continue;
      await pglite.execProtocolRawStream(message, { onRawData: (data) => replies.push(Buffer.from(data)) });
    }
    if (replies.length) socket.push(Buffer.concat(replies));
  }

  const socket: Duplex = new Duplex({
    read() {},
    write(chunk: Buffer, _encoding, done) {
      unread = Buffer.concat([unread, chunk]);
      pglite.runExclusive(run).then(() => done(), done);
    },
    final(done) {
      socket.push(null);
      done();
    },
  });
  return socket;
}
