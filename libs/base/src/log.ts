import { destination, type Logger, pino, stdTimeFunctions } from 'pino';

export const LOG = Symbol('log');
export type Log = Logger;

/** One JSON object a line, on stderr. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: undefined,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
    },
    // A closed terminal or a full disk must not make a log call throw. Lines past the limit are dropped.
    destination({ dest: 2, sync: true, maxLength: 2 ** 20 }).on('error', () => undefined),
  );
}

/** Has the shape of Nest's LoggerService. */
export function nestLogger(log: Log) {
  return {
    log: (message: unknown) => log.debug(message),
    warn: (message: unknown) => log.warn(message),
    error: (message: unknown) => log.error(message),
  };
}
