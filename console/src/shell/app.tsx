import type { ComponentChildren } from 'preact';
import { useEffect, useErrorBoundary } from 'preact/hooks';
import { signedOut, token } from '../api/client.js';
import { useLive } from '../api/live.js';
import { request } from '../api/routes.js';
import { setClock } from '../parts/time.js';
import { useValue } from '../observable.js';
import { Notice } from '../parts/badge.js';
import { Page } from '../parts/page.js';
import { route } from '../route.js';
import { Banners } from './banners.js';
import { Shell } from './context.js';
import { SECTIONS } from './sections.js';
import { Sidebar } from './sidebar.js';
import { SignIn } from './sign-in.js';

const CALLER_POLL_MS = 30_000;

export function App() {
  const bearer = useValue(token);
  // The key drops all that was read with another token.
  return useValue(signedOut) ? <SignIn /> : <Console key={bearer} />;
}

function Console() {
  const { parts } = useValue(route);
  const { data: overview, error } = useLive(request('GET /gybe/v1/overview'));
  const isOffline = error !== undefined;
  const { data: caller, error: callerError } = useLive(
    isOffline ? undefined : request('GET /gybe/v1/whoami'),
    CALLER_POLL_MS,
  );
  useEffect(() => {
    if (overview) setClock(overview.now);
  }, [overview]);

  const [name = 'fleet', ...rest] = parts;
  const section = SECTIONS.find((one) => one.name === name);
  return (
    <Shell.Provider value={{ caller, overview, isOffline }}>
      <div class="shell">
        <Sidebar current={section} />
        <main>
          <Banners error={error} callerError={caller ? undefined : callerError} />
          <Contained key={[name, ...rest].join('/')}>
            {section?.view(...rest) ?? (
              <Page title="No such page">
                <a href="#/fleet">Go to the fleet</a>
              </Page>
            )}
          </Contained>
        </main>
      </div>
    </Shell.Provider>
  );
}

/** A view that cannot be drawn must not take the way to the others with it. */
function Contained({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary((thrown) => reportError(thrown)) as [unknown, unknown];
  if (!(error instanceof Error)) return <>{children}</>;
  return (
    <Page title="This page cannot be shown">
      <Notice tone="bad">{error.message} If Gybe has been upgraded, reload the page.</Notice>
    </Page>
  );
}
