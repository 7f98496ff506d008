import { describeRefusal } from '@gybe/service-kit/openid';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { ApiError, send, signedOut, signIn } from '../api/client.js';
import { endSession, leaveForProvider, returnFromProvider } from '../api/openid.js';
import { request } from '../api/routes.js';
import { useLive, useSubmit } from '../api/live.js';
import { Observable, useValue } from '../observable.js';
import { Failure, Notice } from '../parts/badge.js';
import { replaceRoute } from '../route.js';

const METHODS_POLL_MS = 60_000;

/** Why signing in with the provider has failed. */
const refusal = new Observable<string | undefined>(undefined);

function refuse(error: unknown): void {
  refusal.set(error instanceof ApiError ? error.message : describeRefusal(error));
}

/** Call it before the page is drawn. It ends a sign-in that has been away at the provider. */
export async function finishSignIn(): Promise<void> {
  const returned = returnFromProvider();
  if (!returned) return;
  replaceRoute(returned.hash || '#/');
  try {
    await tryToken(await returned.idToken);
  } catch (error) {
    endSession({ isAsked: true });
    signedOut.set('asked');
    refuse(error);
  }
}

export function SignIn() {
  const field = useRef<HTMLInputElement>(null);
  const { error, submit } = useSubmit();
  const openId = useLive(request('GET /gybe/v1/sign_in'), METHODS_POLL_MS).data?.openId;
  const refused = useValue(refusal);
  useLayoutEffect(() => {
    document.title = 'Sign in · Gybe';
    field.current?.focus();
    return () => refusal.set(undefined);
  }, []);

  const onSubmit = (event: Event) => {
    event.preventDefault();
    submit(() => tryToken(field.current?.value ?? ''));
  };
  return (
    <main class="sign-in">
      <form class="card" onSubmit={onSubmit}>
        <img src="icon.svg" alt="" width="40" height="40" />
        <h1>Sign in to Gybe</h1>
        {signedOut.value === 'expired' && !error && (
          <Notice tone="warn">Your token is no longer accepted. It may have expired.</Notice>
        )}
        {refused && <Notice tone="bad">{refused}</Notice>}
        {openId && (
          <button
            type="button"
            class="primary"
            onClick={() => void leaveForProvider(openId).catch(refuse)}
          >
            Continue with {new URL(openId.issuer).hostname}
          </button>
        )}
        <label class="field">
          Token
          <input ref={field} type="password" autocomplete="off" required />
        </label>
        <small>A static token, a JWT or a Keystone token. It is kept in this tab only.</small>
        <Failure error={error} />
        <button class={openId ? undefined : 'primary'}>Sign in</button>
      </form>
    </main>
  );
}

async function tryToken(pasted: string): Promise<void> {
  const candidate = pasted.trim().replace(/^Bearer\s+/i, '');
  if (!/^[!-~]+$/.test(candidate)) {
    throw new Error('A token has only ASCII letters, digits and punctuation, and no spaces.');
  }
  await send(request('GET /gybe/v1/whoami'), candidate);
  signIn(candidate);
}
