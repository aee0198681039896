import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  document_too_short: {
    en: "must be a document's number, of at least {length} characters",
    es: "debe ser un número de documento, de al menos {length} caracteres",
  },
  command_not_erased: {
    en: "The command {id} ({reference}) may still be sent, so it is not erased. Cancel or resolve it, or wait for its answer, and erase again.",
    es: "La instrucción {id} ({reference}) aún puede enviarse, así que no se borra. Cancélela, resuélvala o espere su respuesta, y borre de nuevo.",
  },
  person_in_keys: {
    en: "The document or the name stays where it is a reference, an id or an account's name, since the books rest on those. Records: {count}.",
    es: "El documento o el nombre se conserva donde es una referencia, un id o el nombre de una cuenta, porque los libros dependen de ellos. Registros: {count}.",
  },
});
