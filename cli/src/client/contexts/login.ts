import { resolve } from 'node:path';
import { describeRefusal, discover, revoke, sessionFrom } from '@gybe/service-kit/openid';
import * as openid from 'openid-client';
import { ApiClient } from '../api-client.js';
import { printLines } from '../output.js';
import { printable } from '../printable.js';
import type { Result } from '../session.js';
import { readTextOrStdin } from '../text-file.js';
import { readTlsFiles, type TlsFiles } from '../tls-files.js';
import { changeContexts, contextNamed, isSameAddress, readContexts, type Context } from './file.js';
import { localUrl } from './target.js';

export interface LoginOptions extends TlsFiles {
  name?: string;
  tokenFile?: string;
}

/** Nothing is saved unless Gybe accepts the login. */
export async function logIn(url: string | undefined, options: LoginOptions): Promise<Result> {
  const context = await draftContext(url, options);
  const tls = await readTlsFiles(context);
  if (options.tokenFile)
    context.token = (await readTextOrStdin(options.tokenFile, 'the token')).trim();
  else context.session = await signInOnDevice(new ApiClient(context.url, { tls }));

  const token = () => Promise.resolve(context.session?.idToken ?? context.token);
  const caller = await new ApiClient(context.url, { tls, token }).request('GET /gybe/v1/whoami');
  await changeContexts((saved) => {
    saved.contexts = [...saved.contexts.filter(({ name }) => name !== context.name), context];
    saved.current = context.name;
  });
  const who = `${caller.name}, ${caller.role} of project ${caller.project}`;
  return {
    json: { context: context.name, url: context.url, caller },
    print: () =>
      printLines(`Signed in to ${context.url} as ${who}.`, `The context is now ${context.name}.`),
  };
}

/** A second login keeps the context's name, address and certificates, and none of its tokens. */
async function draftContext(given: string | undefined, options: LoginOptions): Promise<Context> {
  const { contexts, current } = await readContexts();
  const chosen = options.name ?? (given ? undefined : process.env.GYBE_CONTEXT || undefined);
  const named = contexts.find(({ name }) => name === (chosen ?? current));
  const url = given ?? (chosen ? named?.url : process.env.GYBE_URL || named?.url) ?? localUrl();
  const address = URL.parse(url);
  if (address?.username || address?.password)
    throw new Error('The address must have no login in it.');
  const earlier = [named, ...contexts].find((each) => each && isSameAddress(each.url, url));
  const pathOf = (field: keyof TlsFiles) => {
    const file = options[field];
    return file ? resolve(file) : earlier?.[field];
  };
  return {
    name: chosen ?? earlier?.name ?? address?.host ?? url,
    url,
    caFile: pathOf('caFile'),
    certFile: pathOf('certFile'),
    keyFile: pathOf('keyFile'),
  };
}

/** The device flow of RFC 8628, which needs no browser on this machine. */
async function signInOnDevice(api: ApiClient): Promise<Context['session']> {
  const { openId: client } = await api.request('GET /gybe/v1/sign_in');
  if (!client) return undefined;
  try {
    const provider = await discover(client);
    const device = await openid.initiateDeviceAuthorization(provider, { scope: client.scope });
    const link = device.verification_uri_complete ?? device.verification_uri;
    console.error(printable(`Open ${link} and confirm the code ${device.user_code}`));
    return sessionFrom(client, await openid.pollDeviceAuthorizationGrant(provider, device));
  } catch (cause) {
    throw new Error(`${describeRefusal(cause)} (${client.issuer})`, { cause });
  }
}

/** With `forgets`, the context goes too. */
export async function logOut(name: string | undefined, forgets: boolean): Promise<Result> {
  const ended = await changeContexts((saved) => {
    const context = contextNamed(saved, name ?? (process.env.GYBE_CONTEXT || saved.current));
    const bare = { ...context, token: undefined, session: undefined };
    saved.contexts = saved.contexts.flatMap((each) =>
      each !== context ? each : forgets ? [] : bare,
    );
    if (forgets && saved.current === context.name) saved.current = undefined;
    return context;
  });
  const isRevoked = !ended.session || (await revoke(ended.session));
  return {
    json: { context: ended.name, isRevoked },
    print() {
      printLines(forgets ? `Removed the context ${ended.name}.` : `Signed out of ${ended.name}.`);
      if (!isRevoked) printLines('The provider did not confirm the end of its own session.');
    },
  };
}
