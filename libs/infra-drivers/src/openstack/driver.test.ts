import type { Granted } from '@gybe/sol-models';
import { afterEach, beforeEach, describe, expect, test } from '@jest/globals';
import type { WakeSource } from '../driver.js';
import type { InstantiateRequest, PlanRequest } from '../plan-request.js';
import { GROUP, SERVER } from './heat/resources.js';
import type { ApplyStep, OpenStackDeployment } from './plan-data.js';
import { setBuiltStack } from './testing/built-stack.js';
import { accessOn, instantiationOf, openExample } from './testing/example.js';
import { listed, startStubDriver, type StubDriver } from './testing/stub-driver.js';

// What the driver makes of a cloud's answers. `npm run test:openstack` shows that a cloud gives them.

const instantiation = instantiationOf(await openExample());
let rig: StubDriver;
let isNotified = false;
beforeEach(async () => (rig = await startStubDriver({ isNotifiedBy: () => isNotified })));
afterEach(() => rig.close());

const plan = (request: PlanRequest<OpenStackDeployment>) => rig.driver.plan(request, rig.context);
const planWith = (changes: Partial<InstantiateRequest> & { grant?: Granted } = {}) =>
  plan({ ...instantiation, ...changes });

/** The example's stack, as built from its plan. */
async function built(changes?: Partial<InstantiateRequest>): Promise<OpenStackDeployment> {
  const { deployment } = await planWith(changes);
  setBuiltStack(rig, deployment);
  return deployment;
}

test('counts the compute hosts that are meant to be up, and those of them that are not', async () => {
  const service = (state: string, more = {}) => ({ state, status: 'enabled', ...more });
  const retired = [service('down', { status: 'disabled' }), service('down', { forced_down: true })];
  const services = [service('up'), service('down'), service('down'), ...retired];
  rig.replies['/os-services'] = { services };
  const { vim, signal } = rig.context;
  expect(await rig.driver.countHosts?.(vim, signal)).toMatchObject({ total: 3, down: 2 });
});

describe('planning', () => {
  test("uploads the package's image before it makes the stack, and changes nothing", async () => {
    const { steps, deployment } = await planWith();
    expect(steps).toMatchObject([
      { data: { action: 'upload-image' } },
      { after: [steps[0]?.id], data: { undo: 'delete' } },
    ]);
    expect(deployment.nfv).toMatchObject({
      VDU: {
        'proxy-0': {
          computeFlavourId: 'm1.tiny',
          vcImageId: 'cirros-0.5.2-x86_64-disk',
          locationConstraints: 'az1',
        },
        'subscribers-0': { vcImageId: Object.values(deployment.uploads)[0] },
      },
      CP: { 'proxy_access-0': { network: 'net-1' } },
    });
    expect(rig.writes).toEqual([]);
  });

  test("takes a grant's zones, images, flavours and links, and then uploads nothing", async () => {
    const ids = { vnfInstanceId: '1', vnfLcmOpOccId: '2' };
    const grant: Granted = {
      id: 'grant',
      ...ids,
      request: {
        ...ids,
        vnfdId: 'example',
        operation: 'INSTANTIATE',
        isAutomaticInvocation: false,
        addResources: [{ id: 'r', type: 'COMPUTE', resourceTemplateId: 'proxy' }],
      },
      zones: [{ id: 'z', zoneId: 'az9' }],
      addResources: [{ resourceDefinitionId: 'r', zoneId: 'z' }],
      vimAssets: {
        computeResourceFlavours: [{ vnfdVirtualComputeDescId: 'proxy', vimFlavourId: 'large' }],
        softwareImages: [{ vnfdSoftwareImageId: 'subscribers', vimSoftwareImageId: 'theirs' }],
      },
      ...accessOn('granted-net'),
    };
    const { steps, deployment } = await planWith({ grant });
    expect(steps.map(({ data }) => data.action)).toEqual(['apply']);
    expect(deployment.nfv).toMatchObject({
      VDU: {
        'proxy-0': { computeFlavourId: 'large', locationConstraints: 'az9' },
        'database-0': { computeFlavourId: 'm1.tiny', locationConstraints: 'az1' },
        'subscribers-0': { vcImageId: 'theirs' },
      },
      CP: { 'proxy_access-0': { network: 'granted-net' } },
    });
  });

  test.each<[Partial<InstantiateRequest>, string]>([
    [{ links: {} }, "'extVirtualLinks' does not connect proxy_access"],
    [{ links: accessOn('net', 'proxy_core') }, "the flavour's external CPs are: proxy_access"],
    [{ additionalParams: { nfv: 'text' } }, 'additionalParams.nfv must be an object'],
    [{ metadata: { VDU_VNFc_mapping: { proxy: ['a'], database: ['a'] } } }, 'the same id'],
  ])('refuses %j', async (changes, message) => {
    await expect(planWith(changes)).rejects.toThrow(message);
  });

  test('refuses a PrometheusRule, which has no cluster to go to', async () => {
    const additionalParams = { prometheusRule: true };
    await expect(plan({ ...instantiation, additionalParams })).rejects.toThrow('gybe rules');
  });

  test('refuses a change of flavour', async () => {
    const change = {
      ...instantiation,
      deployment: await built(),
      readCurrentArtifact: instantiation.readArtifact,
    };
    await expect(plan({ ...change, operation: 'CHANGE_FLAVOUR' })).rejects.toThrow(
      'cannot change its flavour',
    );
  });

  test.each(['SUSPEND_COMPLETE', 'DELETE_FAILED'])(
    'a heal deletes no server of a stack that is %s',
    async (status) => {
      const heal = {
        operation: 'HEAL' as const,
        deployment: await built(),
        vnfcs: undefined,
        force: false,
      };
      rig.setStack(status);
      await expect(plan({ ...heal, replaceVolumes: false })).rejects.toThrow(`is ${status}`);
      const { steps } = await plan({ ...heal, replaceVolumes: true });
      expect(steps[0]?.data).toMatchObject({ action: 'delete-stack' });
    },
  );

  test.each([
    ['its newest member', 'UPDATE_COMPLETE', 'a', 'b'],
    ['a member that has failed, as Heat will', 'UPDATE_FAILED', 'b', 'a'],
  ])('a group that shrinks gives up %s', async (_name, statusOfOlder, stayer, leaver) => {
    const desired_capacity = { get_param: ['nfv', 'VDU', 'proxy', 'desired_capacity'] };
    const resources = { group: { type: GROUP, properties: { desired_capacity } } };
    const deployment: OpenStackDeployment = {
      ...(await built()),
      convention: 'default',
      blueprint: { template: { resources }, files: {} },
      counts: { proxy: 2 },
      nfv: { VDU: { proxy: { desired_capacity: 2 } } },
    };
    rig.replies['/resources'] = {
      resources: [
        { ...listed('vnf-1', 'group', 'nested', 'g'), resource_type: GROUP },
        listed('group', 'a', 'proxy.yaml', 'nested-a', statusOfOlder),
        listed('a', 'proxy', SERVER, 'vm-a'),
        listed('group', 'b', 'proxy.yaml', 'nested-b'),
        { ...listed('b', 'proxy', SERVER, 'vm-b'), creation_time: '2026-01-02T00:00:00Z' },
      ],
    };
    const changes = instantiation.vdus.flatMap(({ vdu }) =>
      vdu.id === 'proxy' ? { vdu, delta: -1 } : [],
    );
    expect((await plan({ operation: 'SCALE', deployment, changes })).steps).toMatchObject([
      { data: { keep: { group: [stayer] } }, effects: [{}, { name: `vm-${leaver}` }] },
    ]);
  });

  test('a stop passes over a server that is gone, and a restoring heal takes only that', async () => {
    const deployment = await built();
    rig.replies['/servers/vm-d'] = undefined;
    expect(await plan({ operation: 'OPERATE', deployment, state: 'STOPPED' })).toMatchObject({
      steps: [{ data: { serverId: 'vm-p', to: 'SHUTOFF' } }],
      notes: ['Server vm-d of database is gone, so it was skipped.'],
    });
    const { steps } = await plan({
      operation: 'HEAL',
      deployment,
      vnfcs: [],
      replaceVolumes: false,
      force: false,
    });
    expect(steps.at(-1)?.data).toMatchObject({ replace: ['vm-d'] });
  });
});

describe('a heal that is to keep the volumes', () => {
  const heal = (deployment: OpenStackDeployment, replaceVolumes: boolean) =>
    plan({ operation: 'HEAL', deployment, vnfcs: undefined, replaceVolumes, force: false });

  test('moves no VNFC whose volume has a zone', async () => {
    const deployment = await built();
    const movable = async (replaceVolumes: boolean) =>
      ((await heal(deployment, replaceVolumes)).steps.at(-1)?.data as ApplyStep).placement?.movable;
    expect(await movable(false)).toEqual(['proxy-0', 'database-0']);

    const properties = { availability_zone: { get_param: 'zone' } };
    rig.replies['/template'] = { resources: { subscribers: { properties } } };
    expect(await movable(false)).toEqual(['proxy-0']);
    expect(await movable(true)).toEqual(['proxy-0', 'database-0']);
  });

  test('is refused if Nova would delete one with its server', async () => {
    const deployment = await built();
    const attach = (delete_on_termination: boolean) => {
      const attached = [{ id: 'disk', delete_on_termination }];
      const server = { status: 'ACTIVE', 'os-extended-volumes:volumes_attached': attached };
      rig.replies['/servers/vm-d'] = { server };
    };
    attach(false);
    await expect(heal(deployment, false)).resolves.toBeDefined();
    attach(true);
    await expect(heal(deployment, false)).rejects.toThrow('for volume subscribers (disk)');
    await expect(heal(deployment, true)).resolves.toBeDefined();
  });
});

describe('applying a stack', () => {
  const FAILED = 'Resource CREATE failed: ResourceInError: resources.proxy-0.resources.proxy: ';
  let step: ApplyStep;
  const run = (changes = {}) => rig.driver.run(step, { ...rig.context, ...changes });
  const fail = (reason: string) => {
    rig.setStack('CREATE_FAILED', [`${step.mark}.1`, 'theirs'], FAILED + reason);
    rig.replies['/environment'] = { parameters: { nfv: step.to.nfv } };
    const proxy = listed('vnf-1', 'proxy-0', 'proxy.yaml', 'a', 'CREATE_FAILED');
    rig.replies['/resources'] = {
      resources: [proxy, listed('vnf-1', 'database-0', 'database.yaml', 'b')],
    };
  };
  beforeEach(async () => {
    step = (await planWith()).steps.at(-1)?.data as ApplyStep;
  });

  test('is asked for once, however often the step runs', async () => {
    expect(await run()).toMatchObject({ done: false });
    rig.setStack('CREATE_IN_PROGRESS', [`${step.mark}.1`]);
    expect(await run()).toMatchObject({ done: false });
    rig.setStack('CREATE_COMPLETE', [`${step.mark}.1`]);
    expect(await run({ attempt: 2 })).toEqual({ done: true });
    expect(rig.writes).toMatchObject([
      { path: '/stacks', body: { stack_name: 'vnf-1', tags: `${step.mark}.1` } },
    ]);
  });

  test.each([
    ['No valid host was found.', 'capacity', 'az1'],
    ['Quota exceeded for cores', 'capacity', undefined],
    ['BadRequest: no such key', 'permanent', undefined],
    ['Build of instance aborted', 'transient', 'az1'],
  ])('fails with "%s" as %s', async (reason, failureClass, place) => {
    fail(reason);
    await expect(run()).rejects.toMatchObject({
      failureClass,
      place,
      message: expect.stringContaining(reason),
    });
    expect(rig.writes).toEqual([]);
  });

  test('tries the same zone again, then moves what failed, and then gives up', async () => {
    fail('Build of instance aborted');
    await run({ attempt: 2 });
    await run({ attempt: 3, avoid: ['az1'] });
    const zones = (proxy: string) => ({
      parameters: {
        nfv: {
          VDU: {
            'proxy-0': { locationConstraints: proxy },
            'database-0': { locationConstraints: 'az1' },
          },
        },
      },
    });
    expect(rig.writes.map(({ body }) => body)).toMatchObject([
      zones('az1'),
      { ...zones('az2'), tags: `theirs,${step.mark}.3` },
    ]);
    await expect(run({ attempt: 4, avoid: ['az1', 'az2'] })).rejects.toThrow(
      'No availability zone is left',
    );
  });

  test("has Nova's reason where Heat missed it, and clears the server away before it goes on", async () => {
    fail('Went to status ERROR due to "Message: Unknown, Code: Unknown"');
    const server = { id: 'vm', status: 'ERROR', fault: { message: 'No valid host was found.' } };
    rig.replies['/servers/vm'] = { server };
    rig.replies['/resources'] = {
      resources: [
        listed('vnf-1', 'proxy-0', 'proxy.yaml', 'a', 'CREATE_FAILED'),
        listed('proxy-0', 'proxy', 'OS::Nova::Server', 'vm', 'CREATE_FAILED'),
      ],
    };
    await expect(run()).rejects.toMatchObject({ failureClass: 'capacity', place: 'az1' });
    expect(await run({ attempt: 2 })).toMatchObject({
      waitingFor: expect.stringContaining('(vm) to be deleted'),
    });
    expect(rig.writes).toEqual([]);
  });

  test.each([
    ['ROLLBACK_COMPLETE', 'Stack ROLLBACK completed successfully'],
    ['ROLLBACK_FAILED', 'Resource DELETE failed'],
    ['UPDATE_FAILED', 'Stack UPDATE cancelled'],
  ])(
    'fails when a cancel in Heat ends %s, and is sent again at a retry',
    async (status, reason) => {
      fail('');
      rig.setStack(status, [`${step.mark}.1`], reason);
      await expect(run()).rejects.toMatchObject({
        failureClass: 'permanent',
        message: expect.stringMatching(`cancelled the request in Heat.* is ${status}`),
      });
      expect(rig.changes).toEqual([]);
      expect(await run({ attempt: 2 })).toMatchObject({ done: false });
      expect(rig.changes).toEqual(['PUT /stacks/vnf-1/s']);
    },
  );

  test.each(['CHECK_COMPLETE', 'CHECK_FAILED', 'RESUME_COMPLETE', 'SNAPSHOT_COMPLETE'])(
    'is sent again if %s hides how it ended',
    async (status) => {
      fail('');
      rig.setStack(status, [`${step.mark}.1`]);
      expect(await run()).toMatchObject({ done: false });
      expect(rig.writes).toMatchObject([{ body: { disable_rollback: true } }]);
    },
  );

  test('is not done by a suspension', async () => {
    rig.setStack('SUSPEND_COMPLETE', [`${step.mark}.1`]);
    await expect(run()).rejects.toThrow('takes no update now');
  });

  test('lets a failed stack come to rest before it tries again', async () => {
    fail('No valid host was found.');
    const resources = [listed('vnf-1', 'database-0', 'database.yaml', 'b', 'CREATE_IN_PROGRESS')];
    rig.replies['/resources'] = { resources };
    expect(await run({ attempt: 2 })).toMatchObject({
      waitingFor: expect.stringContaining('database-0'),
    });
    expect(rig.writes).toEqual([]);
  });

  test('listens only where notifications come, so that elsewhere the runner polls', async () => {
    let wakes = 0;
    const wakeOn = (source: WakeSource) => void source(() => wakes++);
    for (isNotified of [false, true]) {
      await run({ wakeOn });
      rig.clouds.signalChange('vnf-1');
      expect(wakes).toBe(Number(isNotified));
    }
  });
});
