import { defineMessages } from "../platform/values/message.ts";

export const say = defineMessages({
  cursor_past_feed: {
    en: "lies past the end of this feed; it is from other books, or from before a restore",
    es: "está más allá del final; es de otros libros, o de antes de una restauración",
  },
  notification_not_dead: { en: "No notification {id} is dead.", es: "No hay una notificación {id} agotada." },
});
