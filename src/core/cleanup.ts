// Cleaning up when a signal ends the process, without changing whether or how it ends. signal-exit does not fit:
// it kills a program whose own handler was added with `once`, and takes over a dozen other signals.
import { setImmediate as nextTurn } from 'node:timers/promises';

const SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const cleanups = new Set<() => void>();

function cleanUp(): void {
  for (const cleanup of cleanups) {
    try {
      cleanup();
    } catch {
      // The process must still end.
    }
  }
}

/** Ours goes first, while a handler added with `once` still counts. */
function listen(signal: NodeJS.Signals): void {
  if (cleanups.size > 0 && !process.listeners(signal).includes(onSignal))
    process.prependListener(signal, onSignal);
}

function onSignal(signal: NodeJS.Signals): void {
  process.off(signal, onSignal);
  if (process.listenerCount(signal) === 0) {
    cleanUp();
    process.kill(process.pid, signal);
    return;
  }
  // The program decides, and its handlers see that they are alone. One that leaves may raise the signal again.
  const resume = (): void => listen(signal);
  process.once('removeListener', resume);
  process.nextTick(() => {
    process.off('removeListener', resume);
    resume();
  });
}

/** Runs `cleanup` when `work` ends, or when the process does before that. */
export async function withCleanup<T>(work: () => Promise<T>, cleanup: () => void): Promise<T> {
  if (cleanups.add(cleanup).size === 1) process.on('exit', cleanUp);
  SIGNALS.forEach(listen);
  try {
    return await work();
  } finally {
    try {
      cleanup();
    } finally {
      // A signal that has come but has not been delivered would go with its listener. Two turns span a poll.
      await nextTurn();
      await nextTurn();
      cleanups.delete(cleanup);
      if (cleanups.size === 0) {
        process.off('exit', cleanUp);
        for (const signal of SIGNALS) process.off(signal, onSignal);
      }
    }
  }
}
