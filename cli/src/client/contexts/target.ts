import type { OpenIdSession } from '@gybe/service-kit/openid';
import { ApiClient } from '../api-client.js';
import type { ConnectionOptions } from '../connection.js';
import { readTlsFiles } from '../tls-files.js';
import { changeContexts, contextNamed, isSameAddress, readContexts, type Context } from './file.js';

export const localUrl = () => `http://127.0.0.1:${process.env.GYBE_API_PORT || '9890'}`;

/** The token is no option, as other users of the machine can read a command line. */
export async function connect(options: ConnectionOptions): Promise<ApiClient> {
  const given = process.env.GYBE_TOKEN?.trim() || undefined;
  const context = await contextFor(options);
  const own = context && (context.session ? renewing(context) : context.token);
  const url = options.url || (context?.url ?? localUrl());
  // GYBE_TOKEN goes with GYBE_URL or its default, and may be another Gybe's than the context's.
  const token = isSameAddress(url, options.url || localUrl()) ? (given ?? own) : own;
  const { caFile = context?.caFile, certFile = context?.certFile, keyFile } = options;
  return new ApiClient(url, {
    token: typeof token === 'function' ? token : () => Promise.resolve(token),
    tls: await readTlsFiles({
      caFile,
      certFile,
      keyFile: options.certFile ? keyFile : (keyFile ?? context?.keyFile),
    }),
  });
}

async function contextFor({
  url,
  gybeContext: name,
}: ConnectionOptions): Promise<Context | undefined> {
  const saved = await readContexts();
  if (name) {
    const named = contextNamed(saved, name);
    if (!url || isSameAddress(url, named.url)) return named;
    throw new Error(`Context '${name}' is at ${named.url}, but --url or GYBE_URL names another.`);
  }
  if (!url) return saved.current ? contextNamed(saved, saved.current) : undefined;
  const current = saved.contexts.find((each) => each.name === saved.current);
  return [current, ...saved.contexts].find((each) => each && isSameAddress(url, each.url));
}

/** Returns a source of ID tokens, for a command that may outlast one. */
function renewing({ name, url, session: first }: Context): () => Promise<string | undefined> {
  let session = first;
  let renewal: Promise<OpenIdSession | undefined> | undefined;
  const renewSaved = async () => {
    const { isDue, renew } = await import('@gybe/service-kit/openid');
    // Another command may have renewed it, and a refresh token may be good only once.
    return changeContexts(async ({ contexts }) => {
      const saved = contexts.find((each) => each.name === name && each.url === url);
      if (saved?.session && isDue(saved.session)) saved.session = await renew(saved.session);
      return saved?.session;
    });
  };
  return async () => {
    if (session?.refreshToken !== undefined && Date.now() >= session.renewAt) {
      session = await (renewal ??= renewSaved().finally(() => (renewal = undefined)));
    }
    return session?.idToken;
  };
}
