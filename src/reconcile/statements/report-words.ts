/** The words of a bank reconciliation, which goes to an auditor in either language. */
export const RECONCILIATION_WORDS = {
  en: {
    name: "Bank reconciliation",
    headings: ["item", "date", "amount", "currency", "journal", "row", "reference", "description", "account"],
    items: {
      bank_balance: "Balance at the bank",
      not_at_bank: "In the books, not at the bank",
      not_in_books: "At the bank, not in the books",
      in_books_later: "At the bank, in the books later",
      unexplained: "Not explained by these items",
      books_balance: "Balance in the books",
    },
  },
  es: {
    name: "Conciliación bancaria",
    headings: ["partida", "fecha", "valor", "moneda", "asiento", "fila", "referencia", "descripción", "cuenta"],
    items: {
      bank_balance: "Saldo según el banco",
      not_at_bank: "En los libros, no en el banco",
      not_in_books: "En el banco, no en los libros",
      in_books_later: "En el banco, en los libros después",
      unexplained: "Sin explicar por estas partidas",
      books_balance: "Saldo según los libros",
    },
  },
};
