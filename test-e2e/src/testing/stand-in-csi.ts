import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually, kubeClient } from '@gybe/test-kit';

// A storage system with snapshots, as the cluster sees one: a provisioner, and a snapshot controller
// that keeps no VolumeSnapshotContents. A volume's data is one text, in this process's memory.
// See https://kubernetes.io/docs/concepts/storage/volume-snapshots/

const GROUP = 'snapshot.storage.k8s.io';
const API = `/apis/${GROUP}/v1`;
const FINALIZER = 'snapshot.storage.kubernetes.io/volumesnapshot-bound-protection';
const ROUND_MS = 100;

interface Meta {
  name: string;
  namespace: string;
  uid: string;
  deletionTimestamp?: string;
  annotations?: Record<string, string>;
}

export interface Claim {
  metadata: Meta;
  spec: {
    storageClassName?: string;
    volumeName?: string;
    accessModes: string[];
    resources: { requests: { storage: string } };
    dataSource?: { name: string };
  };
}

export interface VolumeSnapshot {
  metadata: Meta;
  spec: { volumeSnapshotClassName?: string; source: { persistentVolumeClaimName: string } };
  status?: { readyToUse?: boolean };
}

export class StandInCsi {
  /** It names the driver, its snapshot class, and the storage class that binds at once. */
  readonly name = `csi-${randomUUID().slice(0, 8)}.test.invalid`;
  /** This storage class waits for a volume's first consumer. */
  readonly lateClass = `late.${this.name}`;
  /** While a namespace is here, its snapshots are not ready, and have this error if there is one. */
  readonly stuck = new Map<string, string | undefined>();
  /** No volume is made for a claim that this picks. */
  refuses: (claim: Claim) => boolean = () => false;

  readonly #kube = kubeClient();
  readonly #namespaces = new Set<string>();
  /** By the UID of a claim or of a VolumeSnapshot. */
  readonly #data = new Map<string, string>();
  #running: Promise<void> | undefined;
  #isStopping = false;

  async start(): Promise<void> {
    const kube = this.#kube;
    await this.#define('VolumeSnapshot', 'volumesnapshots', 'Namespaced');
    await this.#define('VolumeSnapshotClass', 'volumesnapshotclasses', 'Cluster');
    const modes = { [this.name]: 'Immediate', [this.lateClass]: 'WaitForFirstConsumer' };
    for (const [name, volumeBindingMode] of Object.entries(modes)) {
      const storageClass = { metadata: { name }, provisioner: this.name, volumeBindingMode };
      await kube.post('/apis/storage.k8s.io/v1/storageclasses', storageClass);
    }
    await kube.post(`${API}/volumesnapshotclasses`, {
      apiVersion: `${GROUP}/v1`,
      kind: 'VolumeSnapshotClass',
      metadata: { name: this.name },
      driver: this.name,
      deletionPolicy: 'Delete',
    });
    this.#running = this.#run();
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    await this.#running;
    this.#kube.close();
  }

  serve(namespace: string): void {
    this.#namespaces.add(namespace);
  }

  claims(namespace: string): Promise<Claim[]> {
    return this.#kube.list(`/api/v1/namespaces/${namespace}/persistentvolumeclaims`);
  }

  snapshots(namespace: string): Promise<VolumeSnapshot[]> {
    return this.#kube.list(this.snapshotPath(namespace));
  }

  snapshotPath(namespace: string, name = ''): string {
    return `${API}/namespaces/${namespace}/volumesnapshots${name && `/${name}`}`;
  }

  /** What each claim of the namespace holds, by its name. */
  async read(namespace: string): Promise<Record<string, string | undefined>> {
    const claims = (await this.claims(namespace)).map(({ metadata }) => metadata);
    return Object.fromEntries(claims.map(({ name, uid }) => [name, this.#data.get(uid)]));
  }

  /** Gives each claim its own name and `text`, as in "data-db-0: monday". */
  async write(namespace: string, text: string): Promise<void> {
    for (const { metadata } of await this.claims(namespace)) {
      this.#data.set(metadata.uid, `${metadata.name}: ${text}`);
    }
  }

  /** The storage system loses the snapshots' data, and the cluster does not learn of that. */
  async lose(namespace: string): Promise<void> {
    for (const { metadata } of await this.snapshots(namespace)) this.#data.delete(metadata.uid);
  }

  async #define(kind: string, plural: string, scope: string): Promise<void> {
    const path = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
    const name = `${plural}.${GROUP}`;
    const schema = {
      openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
    };
    const version = {
      name: 'v1',
      served: true,
      storage: true,
      schema,
      subresources: { status: {} },
    };
    // Another test file may be defining it at the same moment.
    await eventually(async () => {
      if (await this.#kube.find(`${path}/${name}`)) return this.#kube.get(`${API}/${plural}`);
      await this.#kube.post(path, {
        metadata: { name, annotations: { 'api-approved.kubernetes.io': 'unapproved, a test' } },
        spec: { group: GROUP, scope, names: { kind, plural }, versions: [version] },
      });
      return false;
    });
  }

  async #run(): Promise<void> {
    while (!this.#isStopping) {
      // An object may change or go under a write, and the next round sees how it is then.
      await Promise.allSettled([...this.#namespaces].map((each) => this.#reconcile(each)));
      await sleep(ROUND_MS);
    }
  }

  async #reconcile(namespace: string): Promise<void> {
    const [claims, snapshots] = [await this.claims(namespace), await this.snapshots(namespace)];
    await Promise.allSettled([
      ...claims.map((claim) => this.#provision(claim, snapshots)),
      ...snapshots.map((snapshot) => this.#snapshot(snapshot, claims)),
    ]);
  }

  async #provision(claim: Claim, snapshots: VolumeSnapshot[]): Promise<void> {
    const { name, namespace, uid, annotations = {} } = claim.metadata;
    const { storageClassName, accessModes, resources, dataSource } = claim.spec;
    const isAsked = annotations['volume.kubernetes.io/storage-provisioner'] === this.name;
    if (!isAsked || this.#data.has(uid) || this.refuses(claim)) return;
    const source = snapshots.find(({ metadata }) => metadata.name === dataSource?.name);
    const isUsable = source?.status?.readyToUse && !source.metadata.deletionTimestamp;
    const data = dataSource ? isUsable && this.#data.get(source.metadata.uid) : '';
    if (typeof data !== 'string') return;
    this.#data.set(uid, data);
    await this.#kube.post('/api/v1/persistentvolumes', {
      metadata: { name: `pvc-${uid}` },
      spec: {
        storageClassName,
        accessModes,
        capacity: resources.requests,
        csi: { driver: this.name, volumeHandle: uid },
        claimRef: { name, namespace, uid },
      },
    });
  }

  async #snapshot({ metadata, spec, status }: VolumeSnapshot, claims: Claim[]): Promise<void> {
    const { name, namespace, uid, deletionTimestamp } = metadata;
    const path = this.snapshotPath(namespace, name);
    if (deletionTimestamp) {
      await this.#kube.patch(path, { metadata: { finalizers: null } });
      return;
    }
    const claim = claims.find(
      (each) => each.metadata.name === spec.source.persistentVolumeClaimName,
    );
    if (status?.readyToUse || !claim || spec.volumeSnapshotClassName !== this.name) return;
    if (!status) {
      this.#data.set(uid, this.#data.get(claim.metadata.uid) ?? '');
      await this.#kube.patch(path, { metadata: { finalizers: [FINALIZER] } });
    }
    const message = this.stuck.get(namespace);
    await this.#kube.patch(`${path}/status`, {
      status: {
        readyToUse: !!status && !this.stuck.has(namespace),
        restoreSize: claim.spec.resources.requests.storage,
        error: message === undefined ? null : { message },
      },
    });
  }
}
