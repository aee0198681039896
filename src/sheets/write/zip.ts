import { Zip, ZipDeflate } from "fflate";

export type ZippedFile = [name: string, chunks: AsyncIterable<string | Uint8Array> | Iterable<string>];

/** A zip, made as fast as it is read. */
export async function* writeZip(files: AsyncIterable<ZippedFile>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    output.push(chunk);
  });
  for await (const [name, chunks] of files) {
    const file = new ZipDeflate(name, { level: 1 });
    zip.add(file);
    for await (const chunk of chunks) {
      file.push(Buffer.from(chunk));
      yield* output.splice(0);
    }
    file.push(new Uint8Array(), true);
  }
  zip.end();
  yield* output;
}
