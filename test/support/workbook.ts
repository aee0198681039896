import writeXlsxFile from "write-excel-file/node";

/** An XLSX file with a sheet for each list of rows, named "Hoja 1" and so on. */
export function workbook(...sheets) {
  const named = sheets.map((data, index) => ({ data, sheet: `Hoja ${index + 1}`, dateFormat: "dd/mm/yyyy" }));
  return writeXlsxFile(named).toBuffer();
}
