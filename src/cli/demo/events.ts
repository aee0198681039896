/** Bodies as providers send them, with made-up ids. */
export interface DemoEvent {
  source: "mono" | "payments";
  body:
    | { event: { type: string; data: object }; timestamp: string }
    | { event_id: string; type: string; timestamp: string; data: object };
}

export const ACCOUNT = "acc_demo";

export const pesos = (amount: number) => ({ amount: amount * 100, currency: "COP" });

export function monoEvent(type: string, data: object): DemoEvent {
  return { source: "mono", body: { event: { type, data }, timestamp: new Date().toISOString() } };
}

export function paymentEvent(event_id: string, type: string, timestamp: string, data: object): DemoEvent {
  return { source: "payments", body: { event_id, type, timestamp, data } };
}
