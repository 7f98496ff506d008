import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { OpenIdSession } from '@gybe/service-kit/openid';
import { isJsonObject } from '@gybe/sol-models';
import envPaths from 'env-paths';
import { readText } from '../text-file.js';
import type { TlsFiles } from '../tls-files.js';

/** One Gybe, and how to get in. Its credentials go to no other address. */
export interface Context extends TlsFiles {
  name: string;
  url: string;
  token?: string;
  session?: OpenIdSession;
}

export interface Contexts {
  current?: string;
  contexts: Context[];
}

const FOLDER = envPaths('gybe', { suffix: '' }).config;
const FILE = join(FOLDER, 'contexts.json');

/** It outlasts the lock of a command that was killed, and a renewal that gets no answer. */
const LOCK_RETRIES = { retries: 300, factor: 1, minTimeout: 100 };

export async function readContexts(): Promise<Contexts> {
  if (!existsSync(FILE)) return { contexts: [] };
  const text = await readText(FILE, 'the contexts in');
  try {
    const saved = JSON.parse(text) as Contexts;
    if (saved.contexts.every((each) => isJsonObject(each) && URL.canParse(each.url))) return saved;
  } catch {
    // The parser's error would quote the file, which has tokens.
  }
  throw new Error(`${FILE} is damaged. Mend it, or delete it and run \`gybe login\`.`);
}

/** Lets `change` alter the contexts while no other command does, and saves them privately. */
export async function changeContexts<T>(change: (saved: Contexts) => T | Promise<T>): Promise<T> {
  const { default: locks } = await import('proper-lockfile');
  await mkdir(FOLDER, { recursive: true, mode: 0o700 });
  const unlock = await locks.lock(FILE, { realpath: false, retries: LOCK_RETRIES });
  try {
    const saved = await readContexts();
    const result = await change(saved);
    const draft = `${FILE}.${randomUUID()}`;
    await writeFile(draft, `${JSON.stringify(saved, null, 2)}\n`, { mode: 0o600, flush: true });
    await rename(draft, FILE);
    return result;
  } finally {
    await unlock();
  }
}

export function contextNamed({ contexts }: Contexts, name: string | undefined): Context {
  const context = contexts.find((each) => each.name === name);
  if (context) return context;
  if (name === undefined)
    throw new Error('There is no current context. `gybe login URL` makes one.');
  throw new Error(`There is no context '${name}'. \`gybe context\` lists them.`);
}

export function isSameAddress(one: string, other: string): boolean {
  const [first, second] = [one, other].map((url) => URL.parse(url)?.href.replace(/\/+$/, ''));
  return first !== undefined && first === second;
}
