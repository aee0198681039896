import type { Fields, PageRequest } from "./page-request.ts";
import type { With } from "./parts.tsx";

export const exportAddress = (v: PageRequest, what: string, query: Fields, format: string): string =>
  v.href(`/exports/${what}`, { ...query, format, decimal: v.t("point", "comma"), language: v.language });

/** Buttons for a page's filters. The page answers `export` with a redirect, once it has checked what was typed. */
export const ExportButtons: With<object> = ({ v }) => (
  <p class="tools">
    <span class="quiet">{v.t("Export", "Exportar")}</span>
    {["XLSX", "CSV", "hledger"].map((format) => (
      <button type="submit" name="export" value={format.toLowerCase()}>
        {format}
      </button>
    ))}
  </p>
);

/** For a page without filters. */
export const ExportLinks: With<{ what: string; query: Fields }> = ({ v, what, query }) => (
  <p class="tools">
    <span class="quiet">{v.t("Export", "Exportar")}</span>
    {["XLSX", "CSV"].map((format) => (
      <a class="button" href={exportAddress(v, what, query, format.toLowerCase())}>
        {format}
      </a>
    ))}
  </p>
);
