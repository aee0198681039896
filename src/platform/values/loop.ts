export interface Loop {
  /** Cuts the current pause short, or skips the next. */
  wake(): void;
  /** Resolves when the turn in progress has ended. */
  stop(): Promise<void>;
}

/** Runs `turn` again and again, pausing for the milliseconds that it returns. `turn` must not throw. */
export function startLoop(turn: (stopping: AbortSignal) => Promise<number>): Loop {
  const stopper = new AbortController();
  let isWoken = false;
  let endPause = () => {};

  async function run(): Promise<void> {
    while (!stopper.signal.aborted) {
      isWoken = false;
      const pause_ms = await turn(stopper.signal);
      if (isWoken || pause_ms <= 0) continue;
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, pause_ms);
        endPause = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
  }
  const running = run();

  function wake(): void {
    if (isWoken) return;
    isWoken = true;
    endPause();
  }
  return {
    wake,
    stop() {
      stopper.abort();
      wake();
      return running;
    },
  };
}
