import { createHash, randomUUID } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import {
  AUTHORITY,
  eventually,
  newSigner,
  saveFile,
  signWithOpenssl,
  startPeer,
  zipFiles,
  type HttpPeer,
  type Signer,
} from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { INSTANCES, PACKAGES, useApi } from '../testing/api.js';
import { createInstance, INSTANTIATION } from '../testing/lifecycle.js';
import { createPackage, csarOf, EXAMPLE, upload } from '../testing/packages.js';
import { expectProblem } from '../testing/problems.js';

const root = await newSigner('Root', { extensions: AUTHORITY });
const [vendor, stranger] = [await newSigner('Vendor', { issuer: root }), await newSigner('Vendor')];
const api = useApi('sqlite', { packageCaFile: root.cert, requireSignedPackages: true });

/** The peer is both a file server and an NFVO. It has these by `vnfdId`. */
const zips = new Map<string, Buffer>();
let peer: HttpPeer;
beforeAll(async () => {
  peer = await startPeer(({ path }) => {
    const [id = '', content] = path.split('/').slice(4);
    return { status: 200, body: content ? zips.get(id) : { id, operationalState: 'ENABLED' } };
  });
});
afterAll(() => peer.stop());

async function offer(signer?: Signer) {
  const vnfdId = randomUUID();
  const csar = await csarOf(vnfdId);
  const zip = signer
    ? await zipFiles({ 'a.csar': csar, 'a.cms': await signWithOpenssl(csar, signer) })
    : csar;
  zips.set(vnfdId, zip);
  return { vnfdId, zip };
}

const WAYS = {
  async upload({ zip }: { zip: Buffer }) {
    const path = await createPackage(api);
    await upload(api, path, zip);
    return api.client.get(path);
  },
  async 'a URI'({ vnfdId }: { vnfdId: string }) {
    const path = await createPackage(api);
    const addressInformation = `${peer.url}/a/b/c/${vnfdId}/content`;
    await api.client.post(`${path}/package_content/upload_from_uri`, { addressInformation });
    return eventually(async () => {
      const info = await api.client.get(path);
      return info.onboardingState !== 'UPLOADING' && info;
    });
  },
  async 'an NFVO'({ vnfdId }: { vnfdId: string }) {
    const client = await api.startReplica({ nfvoUrl: peer.url });
    const { status, body } = await client.post(INSTANCES, { vnfdId });
    return status === 201
      ? client.get(`${PACKAGES}/${vnfdId}`)
      : { onboardingFailureDetails: body };
  },
};

test.each(Object.entries(WAYS))('only a trusted package comes in by %s', async (_, send) => {
  expect(await send(await offer(vendor))).toMatchObject({
    onboardingState: 'ONBOARDED',
    packageSecurityOption: 'OPTION_2',
    signingCertificate: await readFile(vendor.cert, 'utf8'),
  });
  for (const [signer, reason] of [
    [stranger, 'does not lead to a trusted authority'],
    [undefined, 'is not signed'],
  ] as const) {
    expect(await send(await offer(signer))).toMatchObject({
      onboardingFailureDetails: { status: 422, detail: expect.stringContaining(reason) },
    });
  }
});

test("a wrapper's files are served, and so is the whole with its signature", async () => {
  const { id, checksum } = await WAYS.upload(await offer(vendor));
  const download = async (part: string) => {
    const reply = await fetch(`${api.client.base}${PACKAGES}/${id}/${part}`);
    return Buffer.from(await reply.arrayBuffer());
  };
  const file = 'Files/kubernetes/gateway.yaml';
  expect(await download(`artifacts/${file}`)).toEqual(EXAMPLE[file]);
  const whole = await download('package_content');
  expect(checksum).toMatchObject({ hash: createHash('sha512').update(whole).digest('hex') });
  expect(whole.includes('a.cms')).toBe(true);
  const filter = '(eq,packageSecurityOption,OPTION_2)';
  expect((await api.client.list(PACKAGES, { filter })).map((info) => info.id)).toContain(id);
});

test("a release's chart is no way around the rule", async () => {
  const vim = { name: 'lab', type: 'kubernetes', auth_url: 'https://cluster.example' };
  const request = {
    releaseName: 'a',
    namespace: 'a',
    vim: { ...vim, auth_cred: { bearer_token: 'a' }, vim_project: { name: 'default' } },
  };
  expectProblem(await api.client.post('/gybe/v1/adoptions/preview', request), 422, 'signed');
});

test.each(['v1', 'v2'])("on %s, a repository's chart is no way around it", async (version) => {
  const { vnfdId } = await WAYS.upload(await offer(vendor));
  const path = `${(await createInstance(api, String(vnfdId))).replace('v2', version)}/instantiate`;
  const using_helm_install_param = [{ helmreleasename: 'a', exthelmchart: 'true' }];
  const request = { ...INSTANTIATION, additionalParams: { using_helm_install_param } };
  expectProblem(await api.client.post(path, request), 422, 'requireSignedPackages');
});

test('settings that would prove nothing stop the start', async () => {
  await expect(api.startReplica({ packageCaFile: undefined })).rejects.toThrow(
    'needs packageCaFile',
  );
  await expect(api.startReplica({ packageCaFile: await saveFile('') })).rejects.toThrow(
    'packageCaFile must name PEM certificates',
  );
});

test('an upload in one call is held to the same trust, and a repeat finds its package', async () => {
  const send = ({ zip }: { zip: Buffer }) =>
    api.client.send('POST', '/gybe/v1/vnf_packages', zip, { 'Content-Type': 'application/zip' });
  const before = await api.client.get(PACKAGES);
  expectProblem(await send(await offer()), 422, 'sign');
  expectProblem(await send(await offer(stranger)), 422, 'trusted authority');
  expect(await api.client.get(PACKAGES)).toEqual(before);

  const signed = await offer(vendor);
  const first = await send(signed);
  expect(first.body).toMatchObject({ vnfdId: signed.vnfdId, onboardingState: 'ONBOARDED' });
  expect((await send(signed)).body).toEqual(first.body);
});
