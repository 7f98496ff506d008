import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { allowOnly, type Settings } from '@gybe/service-kit';
import { Router, type RequestHandler } from 'express';

/** This code runs from the bundle in `dist`. */
const FOLDER = join(import.meta.dirname, 'console');
const ASSETS = ['console.js', 'console.css', 'icon.svg'];

/** The page may load these files. No string can become markup or a script. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
  "trusted-types 'none'",
];

const HEADERS = {
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
  'Cache-Control': 'no-cache',
};

/** The console's page and what it loads, which hold no data and so need no credentials. */
export function consoleFiles({ jwtIssuer, oidcClientId }: Settings): Router {
  // It may call this API, and the provider that people sign in with.
  const provider = oidcClientId && jwtIssuer ? [new URL(jwtIssuer).origin] : [];
  const policy = [...POLICY, ["connect-src 'self'", ...provider].join(' ')].join('; ');
  const router = Router();
  router.route('/').get(addTrailingSlash, sendFile('index.html', policy)).all(allowOnly('GET'));
  for (const name of ASSETS)
    router.route(`/${name}`).get(sendFile(name, policy)).all(allowOnly('GET'));
  return router;
}

/** The page's links are relative, like this one, so that a proxy may put a path before them. */
const addTrailingSlash: RequestHandler = ({ originalUrl }, response, next) => {
  if (originalUrl.split('?')[0]?.endsWith('/')) next();
  else response.redirect('console/');
};

/** Not `express.static`, whose tags come from file times: npm gives every release the same. */
function sendFile(name: string, policy: string): RequestHandler {
  return async (_request, response) => {
    const content = await readFile(join(FOLDER, name));
    const ETag = `"${createHash('sha256').update(content).digest('base64url')}"`;
    response
      .set({ ...HEADERS, 'Content-Security-Policy': policy, ETag })
      .type(extname(name))
      .send(content);
  };
}
