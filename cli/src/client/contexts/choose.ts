import { printLines, printTable } from '../output.js';
import type { Result } from '../session.js';
import { changeContexts, contextNamed, readContexts } from './file.js';

export async function listContexts(): Promise<Result> {
  const { current, contexts } = await readContexts();
  const shown = contexts.map(({ name, url, token, session }) => ({
    name,
    url,
    isCurrent: name === current,
    login: session?.issuer ?? (token && 'token'),
  }));
  const rows = shown.map(({ name, url, isCurrent, login }) => [
    isCurrent ? '*' : ' ',
    name,
    url,
    login,
  ]);
  return {
    json: shown,
    print() {
      if (rows.length === 0) printLines('There is no context. `gybe login URL` makes one.');
      else printTable(['CURRENT', 'NAME', 'URL', 'LOGIN'], rows);
    },
  };
}

export async function useContext(name: string): Promise<Result> {
  const { url } = await changeContexts((saved) => {
    saved.current = name;
    return contextNamed(saved, name);
  });
  return {
    json: { context: name, url },
    print() {
      printLines(`The context is now ${name}, at ${url}.`);
      const variable = ['GYBE_URL', 'GYBE_CONTEXT'].find((each) => process.env[each]);
      if (variable) printLines(`${variable} is set, and wins over it.`);
    },
  };
}
