import { unzipSync, zipSync } from "fflate";
import writeXlsxFile from "write-excel-file/node";

/** An XLSX file with a sheet for each list of rows, named "Hoja 1" and so on. */
export function workbook(...sheets) {
  const named = sheets.map((data, index) => ({ data, sheet: `Hoja ${index + 1}`, dateFormat: "dd/mm/yyyy" }));
  return writeXlsxFile(named).toBuffer();
}

/** A workbook after `change` is made to the XML of one of its parts, for what the writer cannot say. */
export function edited(bytes, part, change) {
  const parts = unzipSync(bytes);
  parts[`xl/${part}.xml`] = Buffer.from(change(Buffer.from(parts[`xl/${part}.xml`]).toString()));
  return Buffer.from(zipSync(parts));
}
