// The fixed XML of a workbook, per ECMA-376.

const PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const FIRST_OWN_FORMAT = 164;

/** A cell's style is its place in this list. */
const FORMATS = [
  "General",
  "@",
  "@",
  "0",
  "yyyy-mm-dd",
  "yyyy-mm-dd hh:mm:ss",
  "#,##0",
  "#,##0.0",
  "#,##0.00",
  "#,##0.000",
  "#,##0.0000",
];
/** To `money`, add the number of decimals. */
export const STYLES = { heading: 1, text: 2, whole: 3, day: 4, time: 5, money: 6 };

/** XML cannot hold some characters, so a spreadsheet writes them as _xFFFE_. Text that looks so is escaped the same way. */
export const escaped = (text: string): string =>
  text
    .replace(
      /_(?=x[\da-f]{4}_)|[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/giu,
      (character) => `_x${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}_`,
    )
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);

export function sheetHead(widths: readonly number[], text_columns: readonly number[]): string {
  const frozenHeadings = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
  const columns = widths.map(
    (width, index) =>
      `<col min="${index + 1}" max="${index + 1}" width="${width}" customWidth="1"${text_columns.includes(index) ? ` style="${STYLES.text}"` : ""}/>`,
  );
  return `${PROLOG}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${frozenHeadings}</sheetView></sheetViews><cols>${columns.join("")}</cols><sheetData>`;
}

export const SHEET_TAIL = "</sheetData></worksheet>";

const counted = (tag: string, items: readonly string[]): string =>
  `<${tag} count="${items.length}">${items.join("")}</${tag}>`;

const STYLE_SHEET = [
  counted(
    "numFmts",
    FORMATS.map((code, index) => `<numFmt numFmtId="${FIRST_OWN_FORMAT + index}" formatCode="${code}"/>`),
  ),
  counted(
    "fonts",
    ["", "<b/>"].map((bold) => `<font>${bold}<sz val="11"/><name val="Calibri"/></font>`),
  ),
  counted(
    "fills",
    ["none", "gray125"].map((pattern) => `<fill><patternFill patternType="${pattern}"/></fill>`),
  ),
  counted("borders", ["<border><left/><right/><top/><bottom/><diagonal/></border>"]),
  counted("cellStyleXfs", ['<xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>']),
  counted(
    "cellXfs",
    FORMATS.map(
      (_, index) =>
        `<xf numFmtId="${FIRST_OWN_FORMAT + index}" fontId="${Number(index === STYLES.heading)}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/>`,
    ),
  ),
].join("");

function relationships(targets: readonly [type: string, path: string][]): string {
  const items = targets.map(
    ([type, path], index) => `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${path}"/>`,
  );
  return `${PROLOG}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${items.join("")}</Relationships>`;
}

/** Every file of a workbook but its sheets, by path. */
export function packageParts(sheetNames: readonly string[]): Record<string, string> {
  const parts = sheetNames.map((_, index): [string, string] => ["worksheet", `worksheets/sheet${index + 1}.xml`]);
  parts.push(["styles", "styles.xml"]);
  const types = [["sheet.main", "workbook.xml"], ...parts].map(
    ([type, path]) =>
      `<Override PartName="/xl/${path}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`,
  );
  const sheets = sheetNames.map(
    (name, index) => `<sheet name="${escaped(name)}" sheetId="${index + 1}" r:id="rId${index + 1}"/>`,
  );
  return {
    "[Content_Types].xml": `${PROLOG}<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join("")}</Types>`,
    "_rels/.rels": relationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": relationships(parts),
    "xl/workbook.xml": `${PROLOG}<workbook ${MAIN} xmlns:r="${RELATIONSHIPS}"><bookViews><workbookView/></bookViews><sheets>${sheets.join("")}</sheets></workbook>`,
    "xl/styles.xml": `${PROLOG}<styleSheet ${MAIN}>${STYLE_SHEET}</styleSheet>`,
  };
}
