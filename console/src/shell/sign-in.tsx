import { useLayoutEffect, useRef } from 'preact/hooks';
import { send, signedOut, signIn } from '../api/client.js';
import { request } from '../api/routes.js';
import { useSubmit } from '../api/live.js';
import { Failure, Notice } from '../parts/badge.js';

export function SignIn() {
  const field = useRef<HTMLInputElement>(null);
  const { error, submit } = useSubmit();
  useLayoutEffect(() => {
    document.title = 'Sign in · Gybe';
    field.current?.focus();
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
        <label class="field">
          Token
          <input ref={field} type="password" autocomplete="off" required />
        </label>
        <small>A static token, a JWT or a Keystone token. It is kept in this tab only.</small>
        <Failure error={error} />
        <button class="primary">Sign in</button>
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
