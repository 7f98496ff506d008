import { request as plainRequest, type IncomingMessage } from 'node:http';
import { request as tlsRequest, type RequestOptions } from 'node:https';
import { text } from 'node:stream/consumers';
import { freePort } from '@gybe/test-kit';
import { afterAll, expect } from '@jest/globals';
import { Router } from 'express';
import { jsonBody } from '../../http/json-body.js';
import { serveHttp } from '../../http/server.js';
import { createLogger } from '../../logger.js';
import { Registry } from '../../metrics.js';
import type { Stoppable } from '../../repeat.js';
import { loadSettings } from '../../settings/load.js';
import { callerOf, tokenAccess, webhookAccess } from '../index.js';

const servers: Stoppable[] = [];
afterAll(() => Promise.all(servers.map((server) => server.stop())));

/** A service whose every route answers with its caller. */
export async function startGated(
  flags: Record<string, unknown>,
  { takes = 'tokens', routes = Router() }: { takes?: 'tokens' | 'webhooks'; routes?: Router } = {},
) {
  const [settings, logger, port] = [
    loadSettings({ flags }),
    createLogger('silent'),
    await freePort(),
  ];
  servers.push(
    await serveHttp({
      settings,
      port,
      logger,
      metrics: new Registry(),
      checkReady: () => Promise.resolve(),
      access: takes === 'tokens' ? tokenAccess(settings, logger) : webhookAccess(settings),
      routes: routes.use(jsonBody(2 ** 20), (request, response) => {
        response.json(callerOf(request));
      }),
    }),
  );
  const send = settings.tlsCertificateFile ? tlsRequest : plainRequest;

  /** Not `fetch`, which can neither set `Host` nor present a certificate. */
  async function ask(options: RequestOptions = {}, body?: string) {
    const reply = await new Promise<IncomingMessage>((resolve, reject) => {
      send({ host: '127.0.0.1', port, agent: false, ...options }, resolve)
        .on('error', reject)
        .end(body);
    });
    const content = await text(reply);
    const isJson = reply.headers['content-type']?.includes('json');
    return {
      status: reply.statusCode,
      headers: reply.headers,
      body: (isJson ? JSON.parse(content) : content) as unknown,
    };
  }
  return {
    port,
    logger,
    ask,
    withToken: (token: string) => ask({ headers: { Authorization: `Bearer ${token}` } }),
  };
}

export function refusal(status: number, detail: string | RegExp) {
  return { status, body: { status, detail: expect.stringMatching(detail) } };
}
