import { randomUUID } from 'node:crypto';
import { Problem, type Effect, type PlannedStep } from '@gybe/sol-models';
import { ONLY_A_RELEASE, type InstantiateRequest, type PlanRequest } from '../plan-request.js';

export interface SandboxVnfc {
  name: string;
  vduId: string;
  isStopped?: boolean;
}

export interface SandboxStep extends SandboxVnfc {
  action: 'create' | 'delete' | 'start' | 'stop';
}

/** `present` must be ordered oldest first. */
export function planSteps(
  request: PlanRequest,
  present: SandboxVnfc[],
): PlannedStep<SandboxStep>[] {
  switch (request.operation) {
    case 'INSTANTIATE':
      return request.vdus.flatMap(({ vdu, count = 1 }) => {
        const leftOver = present.filter(({ vduId }) => vduId === vdu.id).length;
        return createMany(vdu.id, count - leftOver);
      });
    case 'SCALE':
      return request.changes.flatMap(({ vdu, delta }) => {
        const own = present.filter(({ vduId }) => vduId === vdu.id);
        const target = own.length + delta;
        if (target < vdu.minInstances || target > vdu.maxInstances) {
          throw new Problem(422, `${target} VNFCs is outside the vdu_profile of ${vdu.id}.`);
        }
        return delta > 0 ? createMany(vdu.id, delta) : own.slice(target).map(remove);
      });
    case 'HEAL': {
      const named = request.vnfcs?.map(({ id, vduId }) => ({ name: id, vduId }));
      return (named ?? present).flatMap((vnfc) => {
        const removal = remove(vnfc);
        const replacement = create(vnfc.vduId, [removal.id]);
        if (!present.some(({ name }) => name === vnfc.name)) {
          return [{ ...removal, effects: [] }, replacement];
        }
        const effects = effectsOn(vnfc.name, 'restart', 'the heal replaces it');
        return [
          { ...removal, effects },
          { ...replacement, effects: [] },
        ];
      });
    }
    case 'TERMINATE':
      return present.map(remove);
    case 'DISOWN':
      throw new Problem(422, ONLY_A_RELEASE);
    case 'CHANGE_EXT_CONN':
    case 'MODIFY_INFO':
    case 'CREATE_SNAPSHOT':
      // A sandbox VNFC has no port, no configuration, no image and no data.
      return [];
    case 'CHANGE_VNFPKG': {
      if (request.sizes) return resize(request.vdus, present);
      const kept = new Set(request.vdus.map(({ vdu }) => vdu.id));
      const running = new Set(present.map(({ vduId }) => vduId));
      return [
        ...request.vdus.flatMap(({ vdu, count = 1 }) =>
          running.has(vdu.id) ? [] : createMany(vdu.id, count),
        ),
        ...present.filter(({ vduId }) => !kept.has(vduId)).map(remove),
      ];
    }
    case 'CHANGE_FLAVOUR':
      return resize(request.vdus, present);
    case 'OPERATE': {
      const stops = request.state === 'STOPPED';
      return present
        .filter(({ isStopped = false }) => isStopped !== stops)
        .map((vnfc) => operate(vnfc, stops ? 'stop' : 'start'));
    }
  }
}

function resize(vdus: InstantiateRequest['vdus'], present: SandboxVnfc[]) {
  const counts = new Map(vdus.map(({ vdu, count = 1 }) => [vdu.id, count]));
  const vduIds = new Set([...counts.keys(), ...present.map(({ vduId }) => vduId)]);
  return [...vduIds].flatMap((id) => {
    const own = present.filter(({ vduId }) => vduId === id);
    const count = counts.get(id) ?? 0;
    return [...createMany(id, count - own.length), ...own.slice(count).map(remove)];
  });
}

function operate({ name, vduId }: SandboxVnfc, action: 'start' | 'stop'): PlannedStep<SandboxStep> {
  const summary = `${action === 'stop' ? 'Stop' : 'Start'} sandbox VNFC ${name}`;
  const effects = effectsOn(name, 'update', `the instance ${action}s`);
  return { id: `${action} ${name}`, summary, after: [], data: { action, name, vduId }, effects };
}

function createMany(vduId: string, count: number) {
  return Array.from({ length: count }, () => create(vduId, []));
}

function create(vduId: string, after: string[]): PlannedStep<SandboxStep> {
  const name = `sandbox-${randomUUID().slice(0, 8)}`;
  const summary = `Create sandbox VNFC ${name} of ${vduId}`;
  // The effect names the VDU, because the VNFC's name is random and would differ between a dry run
  // and the real plan.
  const effects = effectsOn(vduId, 'create', `${vduId} gains a VNFC`);
  return { id: `create ${name}`, summary, after, data: { action: 'create', name, vduId }, effects };
}

function remove({ name, vduId }: SandboxVnfc): PlannedStep<SandboxStep> {
  const summary = `Delete sandbox VNFC ${name}`;
  const effects = effectsOn(name, 'delete', `${vduId} loses a VNFC`);
  const data = { action: 'delete', name, vduId } as const;
  return { id: `delete ${name}`, summary, after: [], data, effects };
}

function effectsOn(name: string, action: Effect['action'], reason: string): Effect[] {
  return [{ action, kind: 'Sandbox', name, reason }];
}
