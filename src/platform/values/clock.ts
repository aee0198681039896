/** Milliseconds since 1970. Passed in, so that a test can move it. */
export type Clock = () => number;

export const instantAt = (time_ms: number): string => `${new Date(time_ms).toISOString().slice(0, -1)}000Z`;
