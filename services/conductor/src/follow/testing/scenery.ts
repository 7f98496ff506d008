import { ModelManager, type Driver, type Observation } from '@gybe/infra-drivers';
import { admit } from '@gybe/lifecycle';
import type { LogFields, Logger, Stoppable } from '@gybe/service-kit';
import type { JsonObject, LcmRequest } from '@gybe/sol-models';
import { listFollowings, newId, decryptInstance, recordHeartbeat } from '@gybe/store';
import type { BackendName } from '@gybe/store/testing';
import { createRig, csar, graph, HEAL, scripted } from '../../testing/rig.js';
import { startFollower } from '../follower.js';

const HOUR_MS = 3_600_000;

type LogLine = LogFields & { message: string };

/** One instance's workload, as the VIM has it. */
export interface Workload {
  pods: string[];
  /** Undefined once it is deleted. */
  replicas: number | undefined;
  /** The `accessInfo` of each read. */
  reads: (JsonObject | undefined)[];
  /** Runs between a read and its answer. */
  delay?: () => Promise<void>;
  run?: Driver['run'];
}

export type Scenery = Awaited<ReturnType<typeof createScenery>>;

/** A runner and followers on a real database, over VIMs that the test changes by hand. */
export async function createScenery(backend: BackendName) {
  const rig = await createRig(backend);
  const { store } = rig;
  const workloads = new Map<string, Workload>();
  const workloadOf = (id: string) => {
    const workload = workloads.get(id) ?? { pods: ['a'], replicas: 1, reads: [] };
    workloads.set(id, workload);
    return workload;
  };
  const driver = scripted(graph({ only: [] }), {
    footprint: () => ({ workloads: [] }),
    run: async (data, context) =>
      (await workloadOf(context.instanceId).run?.(data, context)) ?? { done: true },
    async observe(_deployment, { instanceId, vim }) {
      const workload = workloadOf(instanceId);
      const observation = observationOf(workload);
      workload.reads.push(vim.accessInfo);
      await workload.delay?.();
      return observation;
    },
  });
  rig.startRunner(driver);

  const running = new Set<Stoppable>();
  const listeners = new Set<{ instanceId: string; onChange: () => void }>();
  const log: LogLine[] = [];

  /** `isSilent` has every other conductor miss its roll call. */
  async function follow({ isSilent = false } = {}) {
    const conductorId = newId();
    const beat = (forMs: number) => store.read((s) => recordHeartbeat(s, conductorId, forMs));
    await beat(HOUR_MS);
    const models = new ModelManager({ plugins: [], logger: rig.logger, syncPeriodMs: HOUR_MS });
    const follower = startFollower({
      conductorId,
      store,
      logger: loggerInto(log),
      drivers: new Map([['rig', driver]]),
      library: { open: () => Promise.resolve(csar) },
      settings: {
        podFaultSeconds: 0,
        credentialAlarmDays: 14,
        syncCooldownSeconds: 0,
        syncLimit: 3,
        flapWindowSeconds: 600,
      },
      ping: () => Promise.resolve(!isSilent),
      models: {
        identify: (vim) => models.identify(vim),
        retain(_vim, { instanceId }, onChange) {
          const listener = { instanceId, onChange };
          listeners.add(listener);
          queueMicrotask(onChange);
          const assess = () => ({ vdus: [], objects: [] });
          return { release: () => listeners.delete(listener), assess, versions: () => new Map() };
        },
      },
    });
    running.add(follower);
    return { conductorId, beat, stop: () => follower.stop() };
  }

  async function record(id: string) {
    const row = await rig.instance(id);
    if (!row) throw new Error(`No instance ${id}`);
    const open = await store.read((session) => Promise.resolve(decryptInstance(session, row)));
    const info = open.instance.instantiatedVnfInfo;
    const pods = info?.vnfcInfo?.map((vnfc) => `${vnfc.vnfcResourceInfoId} ${vnfc.vnfcState}`);
    return { ...open, version: row.version, pods, level: info?.scaleStatus?.[0]?.scaleLevel };
  }

  return {
    ...rig,
    log,
    follow,
    record,
    workloadOf,
    holds: (id: string) => [...listeners].filter(({ instanceId }) => instanceId === id).length,
    followers: async () => (await store.read(listFollowings)).map(({ follower }) => follower),

    /** An idle instance on an endpoint of its own, with the one Pod `a`. */
    async addInstance(): Promise<string> {
      const interfaceInfo = { endpoint: newId() };
      const { id, vnfInstanceId } = await rig.begin(HEAL, { interfaceInfo });
      await rig.settled(id);
      return vnfInstanceId;
    },

    async operate(id: string, request: LcmRequest) {
      return rig.settled((await store.write('admit', (tx) => admit(tx, id, request))).id);
    },

    /** Changes a workload, and has the model say so. */
    change(id: string, changes: Partial<Workload> = {}): void {
      Object.assign(workloadOf(id), changes);
      for (const { instanceId, onChange } of listeners) if (instanceId === id) onChange();
    },

    async close() {
      await Promise.all([...running].map((follower) => follower.stop()));
      await rig.close();
    },
  };
}

function observationOf({ pods, replicas }: Workload): Observation {
  const vnfcs = pods.map((id) => ({
    id,
    vduId: 'app',
    computeResource: { resourceId: id },
    metadata: { uid: id },
  }));
  return replicas === undefined
    ? { vnfcs, metadata: {}, drift: ['It is deleted.'], missingVdus: ['app'] }
    : { vnfcs, metadata: {}, replicas: { app: replicas } };
}

function loggerInto(lines: LogLine[], own: LogFields = {}): Logger {
  const write = (message: string, fields?: LogFields) => {
    lines.push({ ...own, ...fields, message });
  };
  const child = (fields: LogFields) => loggerInto(lines, { ...own, ...fields });
  return { error: write, warn: write, info: write, debug: () => undefined, child };
}
