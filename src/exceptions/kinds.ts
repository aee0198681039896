/** Every kind of exception, with what a person should do about it. */
export const ADVICE = {
  refund_waiting:
    "It posts by itself when its capture arrives. If the capture is from before Asiento was installed, resolve with post; if the refund never happened, reject it. Dismissing leaves it waiting.",
  delivery_conflict:
    "The first delivery stands. Compare the two bodies, ask the sender which is true, post a manual journal if the books need one, then dismiss.",
  movement_conflict:
    "What was said first stands. Ask the provider which is true, post a manual journal for any difference, then dismiss.",
  contradiction:
    "The books follow the later state. Confirm it with the provider, check that nobody paid or was paid again, then dismiss.",
  event_invalid:
    "Nothing was posted. Read its raw body; replay it once Asiento can read it, or post a manual journal and dismiss.",
  event_dead: "Nothing was posted. Mend the cause, then replay the event.",
  dated_ahead:
    "An earlier event's time is wrong, and hides the later ones. Ask the provider what is true, post a manual journal for any difference, then dismiss.",
  opening_undone: "The opening balance still holds this money. Post a manual journal that takes it out, then dismiss.",
  opening_redone: "If a manual journal took this money out of the opening balance, reverse that journal. Then dismiss.",
  command_unknown:
    "Do not pay it another way. Asiento keeps looking it up; or ask Mono, then resolve the command as paid, not paid or resend.",
  command_revived:
    "Your app was told that it had ended. See that its reference is not paid another way, wait for Mono's result, then dismiss.",
  paid_after_failure:
    "The payment is posted. If a new attempt for its reference was paid too, recover one of them. Then dismiss.",
  paid_twice: "Both payments are posted. Ask Mono to recover one, then dismiss.",
  amount_differs: "What was paid is posted. Collect or refund the difference, or ask Mono about it, then dismiss.",
  posted_before_answer: "Move the amount to the command's account with a manual journal, then dismiss.",
  differs_at_mono:
    "The books stand as they are. Ask Mono which is true, post a manual journal for any difference, then dismiss.",
  missing_at_mono:
    "Check that the API key and the webhook belong to one account, and ask Mono. If the money never moved, undo it with a manual journal. Then dismiss.",
  stuck_open:
    "Ask Mono about it, or approve its batch if one is waiting. It closes by itself once a reconciliation finds it ended.",
  lookalike:
    "If both are the same money, take one out with a manual journal; if an order was paid twice, refund one. Then dismiss.",
};

export type ExceptionKind = keyof typeof ADVICE;

export const EXCEPTION_KINDS = Object.keys(ADVICE) as [ExceptionKind, ...ExceptionKind[]];
