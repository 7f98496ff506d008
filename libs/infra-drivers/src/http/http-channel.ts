import type { ClientRequest } from 'node:http';
import { Readable } from 'node:stream';
import { observeVimRequest, type VimApi } from '@gybe/service-kit';
import axios, { type AxiosInstance, type AxiosRequestConfig, type AxiosResponse } from 'axios';
import { VimFailure } from '../vim-failure.js';
import {
  checkDestination,
  createAgents,
  type Agents,
  type ChannelOptions,
  type TlsOptions,
} from './agents.js';
import { failureOfNetwork } from './failures.js';

export const MAX_REPLY_BYTES = 64 * 1024 * 1024;

/**
 * Keeps connections open to one server, with no redirects, and no proxy but the VIM's own. Every
 * call to a VIM goes through a channel, so the address rule checks them all.
 */
export class HttpChannel {
  private readonly agents: Agents;
  private readonly client: AxiosInstance;

  constructor(
    private readonly api: VimApi,
    tls: TlsOptions,
    private readonly options: ChannelOptions,
  ) {
    this.agents = createAgents(tls, options);
    this.client = axios.create({
      httpAgent: this.agents.http,
      httpsAgent: this.agents.https,
      proxy: false,
      maxRedirects: 0,
      maxContentLength: MAX_REPLY_BYTES,
      validateStatus: null,
      headers: { 'User-Agent': 'gybe' },
    });
  }

  /**
   * Resolves with any status. The time limit covers the reply's body too, unless that is a stream,
   * and starts anew whenever a streamed request makes progress.
   */
  send(request: AxiosRequestConfig, attempt: { action: string }, signal?: AbortSignal) {
    const { method, url } = request;
    return observeVimRequest(this.api, { method, url, signal }, () =>
      this.exchange(request, attempt, signal),
    );
  }

  private async exchange(
    request: AxiosRequestConfig,
    attempt: { action: string },
    signal?: AbortSignal,
  ): Promise<AxiosResponse<unknown>> {
    signal?.throwIfAborted();
    const { requestTimeoutMs } = this.options;
    const call = new AbortController();
    const abort = () => call.abort();
    const timer = setTimeout(abort, requestTimeoutMs);
    signal?.addEventListener('abort', abort);
    try {
      const { href: url } = checkDestination(request.url ?? '', this.options);
      const isUpload = request.data instanceof Readable;
      const onUploadProgress = isUpload ? () => timer.refresh() : undefined;
      const response = await this.client.request({
        ...request,
        url,
        onUploadProgress,
        signal: call.signal,
      });
      // A refusal can come before an upload is sent, and that request would keep its connection.
      const sent = response.request as ClientRequest;
      if (isUpload && !sent.writableEnded) sent.destroy();
      return response;
    } catch (error) {
      signal?.throwIfAborted();
      if (!call.signal.aborted) throw failureOfNetwork(error, attempt.action);
      const reason = `no answer within ${requestTimeoutMs / 1000} s`;
      throw new VimFailure('transient', `Could not ${attempt.action}: ${reason}`);
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    }
  }

  close(): void {
    for (const agent of Object.values(this.agents)) agent.destroy();
  }
}
