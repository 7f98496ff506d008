import type { VnfSnapshotInfo } from '@gybe/sol-models';
import { buildPackage, CHART, MANIFEST, newCnf, workload, type Manifest } from '../testing/cnf.js';
import type { Nfvo } from '../testing/nfvo.js';
import type { StandInCsi } from '../testing/stand-in-csi.js';

export const SNAPSHOTS = '/vnflcm/v2/vnf_snapshots';

export const ENGINES = ['manifests', 'Helm'] as const;
export type Engine = (typeof ENGINES)[number];

function claimSpec(storageClassName: string) {
  return {
    storageClassName,
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '1Gi' } },
  };
}

export function claim(name: string, storageClassName: string): Manifest {
  const spec = claimSpec(storageClassName);
  return { apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec };
}

/** A workload that writes to each of `volumes`, and whose Pods are slow to start and to stop. */
export function writer(
  kind: string,
  name: string,
  version: number,
  volumes: { name: string }[],
  more: object = {},
): Manifest {
  const labels = { app: name };
  const annotations = { 'standin/ready-after': '0.3', 'standin/stop-after': '0.3' };
  const volumeMounts = volumes.map((each) => ({ name: each.name, mountPath: `/${each.name}` }));
  const containers = [{ name: 'app', image: `test.invalid/app:${version}`, volumeMounts }];
  const stated = volumes.filter((each) => Object.keys(each).length > 1);
  const template = { metadata: { labels, annotations }, spec: { containers, volumes: stated } };
  return {
    ...workload(kind, name),
    spec: { selector: { matchLabels: labels }, template, ...more },
  };
}

export function mounting(claimName: string) {
  return { name: claimName, persistentVolumeClaim: { claimName } };
}

/** A StatefulSet `db` whose volumes wait for their Pods, and a Deployment `web` with the claim `files`. */
export function statefulCnf(csi: StandInCsi, version: number, more: object = {}): Manifest[] {
  const volumeClaimTemplates = [{ metadata: { name: 'data' }, spec: claimSpec(csi.lateClass) }];
  return [
    claim('files', csi.name),
    writer('Deployment', 'web', version, [mounting('files')]),
    writer('StatefulSet', 'db', version, [{ name: 'data' }], { volumeClaimTemplates, ...more }),
  ];
}

export async function instantiate(
  nfvo: Nfvo,
  csi: StandInCsi,
  manifests: Manifest[],
  engine: Engine = 'manifests',
  policies: object[] = [],
) {
  const vnfdId = await nfvo.onboard(await buildPackage(manifests, 1, undefined, { policies }));
  const { id, namespace, instantiation } = await newCnf(nfvo, vnfdId);
  const isHelm = engine === 'Helm';
  const { cluster } = instantiation.vimConnectionInfo;
  const source = isHelm ? { helm_chart_path: CHART } : { 'lcm-kubernetes-def-files': [MANIFEST] };
  const request = {
    ...instantiation,
    vimConnectionInfo: { cluster: isHelm ? { ...cluster, vimType: 'ETSINFV.HELM.V_3' } : cluster },
    additionalParams: { namespace, ...source },
  };
  csi.serve(namespace);
  await nfvo.operate(id, 'instantiate', request);
  return { id, namespace, vnfdId, request };
}

/** Resolves to the id of the snapshot. */
export async function takeSnapshot(nfvo: Nfvo, id: string, body: object = {}): Promise<string> {
  return String((await nfvo.operate(id, 'create_snapshot', body)).vnfSnapshotInfoId);
}

export function readSnapshot(nfvo: Nfvo, id = ''): Promise<VnfSnapshotInfo> {
  return nfvo.get(`${SNAPSHOTS}/${id}`);
}
