import { useEffect, useRef, useState } from 'preact/hooks';
import { Observable } from '../observable.js';
import { send, type ApiError } from './client.js';
import type { ApiRequest } from './routes.js';

// The console polls for what is on the screen, and no more. So it keeps nothing on a server, any
// api-server can answer, and the first answer after an outage is the whole truth.

const POLL_MS = 2000;
/** After a passing error. It doubles each time, until it is the usual pause. */
const FIRST_RETRY_MS = 250;

export interface Live<T> {
  /** The last answer. It outlasts a passing error, and a change of path until that is answered. */
  data?: T;
  /** What `data` is the answer to. */
  path?: string;
  headers?: Headers;
  error?: ApiError;
}

const refreshes = new Observable(0);

/** Has everything on the screen read again now. */
export function refresh(): void {
  refreshes.set(refreshes.value + 1);
}

addEventListener('online', refresh);
document.addEventListener('visibilitychange', refresh);

/** Sends a GET again and again while the tab can be seen. */
export function useLive<T>(request: ApiRequest<T> | undefined, everyMs = POLL_MS): Live<T> {
  const path = request?.path;
  const [live, setLive] = useState<Live<T>>({});
  useEffect(() => {
    if (path === undefined) return;
    let retryMs = FIRST_RETRY_MS / 2;
    return poll(async (signal) => {
      try {
        const { body, headers } = await send<T>({ method: 'GET', path, signal });
        if (!signal.aborted) setLive({ path, data: body, headers });
        retryMs = FIRST_RETRY_MS / 2;
        return everyMs;
      } catch (thrown) {
        const error = thrown as ApiError;
        if (signal.aborted) return 0;
        setLive((last) =>
          error.isTransient && last.path === path ? { ...last, error } : { error },
        );
        retryMs = error.isTransient ? Math.min(2 * retryMs, everyMs) : everyMs;
        return Math.max(retryMs, error.retryAfterMs);
      }
    });
  }, [path, everyMs]);
  return live;
}

/** One `read` at a time, which gives the time to wait after it. Returns what stops it. */
function poll(read: (signal: AbortSignal) => Promise<number>): () => void {
  let round = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const halt = () => {
    round.abort();
    clearTimeout(timer);
  };
  const begin = () => {
    halt();
    if (document.hidden) return;
    round = new AbortController();
    const { signal } = round;
    void read(signal).then((waitMs) => {
      if (!signal.aborted) timer = setTimeout(begin, waitMs);
    });
  };
  const unsubscribe = refreshes.subscribe(begin);
  begin();
  return () => {
    unsubscribe();
    halt();
  };
}

/** Runs what a person asked for, one at a time, and keeps the error for them to read. */
export function useSubmit() {
  const [state, setState] = useState<{ isBusy: boolean; error?: Error }>({ isBusy: false });
  // A second click may come before the first has been drawn.
  const isRunning = useRef(false);
  const submit = (work: () => Promise<unknown>) => {
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    void work()
      .then(
        () => setState({ isBusy: false }),
        (error: unknown) => setState({ isBusy: false, error: error as Error }),
      )
      .finally(() => {
        isRunning.current = false;
        refresh();
      });
  };
  return { ...state, submit };
}
