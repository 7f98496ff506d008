import type { ClusterAccess } from '@gybe/local-cluster';
import type { VnfInstance } from '@gybe/sol-models';
import { createNamespace } from '@gybe/test-kit';
import { expect } from '@jest/globals';
import { MANIFEST, type Manifest } from '../testing/cnf.js';
import { INSTANCES, type Nfvo } from '../testing/nfvo.js';
import type { Tab } from './tab.js';

const PHONE = { width: 390, height: 800 };

/** Checks the page as it is now: with axe in both themes, and that it fits on a phone. */
export async function expectUsable(tab: Tab): Promise<void> {
  const { page } = tab;
  const desktop = page.viewportSize() ?? PHONE;
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await tab.violations()).toEqual([]);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize(PHONE);
  expect(await tab.violations()).toEqual([]);
  const overflow = `[document.documentElement, ...document.querySelectorAll('.dialog-body')]
    .filter((box) => box.scrollWidth > box.clientWidth).length`;
  expect(await page.evaluate(overflow)).toBe(0);
  await page.setViewportSize(desktop);
}

/** Has the stand-in node treat the workload's Pods as these annotations say. */
export function behaving(manifest: Manifest, annotations: Record<string, string>): Manifest {
  const { template } = manifest.spec as { template: { metadata: object } };
  template.metadata = { ...template.metadata, annotations };
  return manifest;
}

/** Resolves to the VIM's id. */
export async function registerCluster(nfvo: Nfvo, name: string, cluster: ClusterAccess) {
  const auth_cred = { bearer_token: cluster.token, ssl_ca_cert: cluster.caCert };
  const vim = { name, type: 'kubernetes', auth_url: cluster.server, auth_cred };
  return (await nfvo.must<{ vim: { id: string } }>('POST', '/v1.0/vims', { vim })).body.vim.id;
}

/** A running instance in a namespace of its own, on a VIM that is the shared cluster. */
export async function siteOn(nfvo: Nfvo, vimId: string, vnfInstanceName: string, vnfdId: string) {
  const { id } = (await nfvo.must<VnfInstance>('POST', INSTANCES, { vnfdId, vnfInstanceName }))
    .body;
  const namespace = await createNamespace();
  await nfvo.operate(id, 'instantiate', {
    flavourId: 'default',
    vimConnectionInfo: { cluster: { vimType: 'ETSINFV.KUBERNETES.V_1', vimId } },
    additionalParams: { 'lcm-kubernetes-def-files': [MANIFEST], namespace },
  });
  return { id, namespace };
}
