const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
/** One Ctrl-C arrives twice under `npm start`: from the terminal, and passed on by npm. */
const ECHO_MS = 1000;

/** Calls `stop` at the first signal. A later one finds no listener, and ends the process at once. */
export function stopOnSignal(stop: () => void): void {
  const onSignal = () => {
    stop();
    setTimeout(() => SIGNALS.forEach((signal) => process.off(signal, onSignal)), ECHO_MS).unref();
  };
  for (const signal of SIGNALS) process.on(signal, onSignal);
}
