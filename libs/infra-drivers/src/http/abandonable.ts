/** Waits for work that other callers share. `signal` ends this caller's wait, and not the work. */
export function abandonable<T>(shared: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abandon = () => reject(signal.reason as Error);
    if (signal.aborted) abandon();
    signal.addEventListener('abort', abandon);
    void shared.then(resolve, reject).then(() => signal.removeEventListener('abort', abandon));
  });
}
