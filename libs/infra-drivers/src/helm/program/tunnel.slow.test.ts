import { AddressRule, createLogger } from '@gybe/service-kit';
import { HELM_VIM_TYPE } from '@gybe/sol-models';
import {
  createCertificateAuthority,
  HELM_VERSIONS,
  helmProgram,
  startPeer,
  tempDir,
  type HttpPeer,
} from '@gybe/test-kit';
import { afterEach, describe, expect, test } from '@jest/globals';
import { InstanceReader } from '../../kubernetes/api/client.js';
import { ClusterPool } from '../../kubernetes/api/cluster-pool.js';
import { NO_REPOSITORIES } from '../testing/test-release.js';
import { Helm } from './helm.js';

const peers: HttpPeer[] = [];
afterEach(() => Promise.all(peers.splice(0).map((each) => each.stop())));

const peer: typeof startPeer = async (...options) => {
  const started = await startPeer(...options);
  peers.push(started);
  return started;
};

const SCHEMES = ['http', 'https'];

async function tlsFor(scheme: string) {
  if (scheme === 'http') return undefined;
  return (await createCertificateAuthority(tempDir())).issue('own', '/CN=own');
}

describe.each(HELM_VERSIONS)('Helm %i', (version) => {
  async function runOn(endpoint: string, addressRule = new AddressRule()) {
    const logger = createLogger('silent');
    const pool = new ClusterPool({
      logger,
      addressRule,
      concurrencyPerVim: 1,
      requestTimeoutMs: 30_000,
    });
    const helm = new Helm(
      {
        program: await helmProgram(version),
        concurrency: 1,
        timeoutMs: 30_000,
        extract: () => Promise.resolve(false),
        external: NO_REPOSITORIES,
      },
      30_000,
    );
    const vim = {
      vimType: HELM_VIM_TYPE,
      interfaceInfo: { endpoint, skipCertificateVerification: true },
      accessInfo: { bearer_token: 'token' },
    };
    const { signal } = new AbortController();
    const kube = new InstanceReader(pool.get(vim), {
      instanceId: '1',
      project: 'default',
      vim,
      signal,
    });
    const command = { verb: 'uninstall' as const, namespace: 'default', args: [] };
    return helm
      .read({ kube, helm, project: 'default', signal }, command)
      .finally(() => pool.close());
  }

  test.each(SCHEMES)('follows no redirect to another %s server', async (scheme) => {
    const tls = await tlsFor(scheme);
    const other = await peer(() => ({ status: 200 }), { tls });
    const cluster = await peer(() => ({ status: 307, headers: { Location: other.url } }), { tls });
    await expect(runOn(cluster.url)).rejects.toMatchObject({
      failureClass: 'permanent',
      message: expect.stringContaining('sent helm to another server'),
    });
    expect(cluster.requests).not.toEqual([]);
    expect(other.requests).toEqual([]);
  });

  test.each(SCHEMES)('does not follow an %s name to a refused address', async (scheme) => {
    const cluster = await peer(() => ({ status: 200 }), { tls: await tlsFor(scheme) });
    // The name passes its first check, and then moves.
    const answers = ['127.0.0.2'];
    const rule = new AddressRule({ refusedNetworks: ['127.0.0.1/32'] }, () =>
      Promise.resolve([answers.pop() ?? '127.0.0.1']),
    );
    await expect(runOn(cluster.url.replace('127.0.0.1', 'localhost'), rule)).rejects.toMatchObject({
      failureClass: 'permanent',
      message: expect.stringContaining('refusedNetworks'),
    });
    expect(cluster.requests).toEqual([]);
  });

  test('may try again when the cluster hangs up', async () => {
    const cluster = await peer(() => Promise.reject(new Error('Cut')));
    await expect(runOn(cluster.url)).rejects.toMatchObject({ failureClass: 'transient' });
  });
});
