import { eventually } from '@gybe/test-kit';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { ClusterWitness } from '../testing/cluster-witness.js';
import { MODES, type Mode } from '../testing/deployment.js';
import { CrashRig, type CrashSite } from './testing/crash-rig.js';
import { endState } from './testing/end-state.js';
import { ENDINGS, stopDrainer, WORKFLOWS, type Workflow } from './testing/workflows.js';

/** Every visit to every point in both modes, in place of one visit to each in one mode. */
const isExhaustive = process.env.GYBE_TEST_RECOVERY === 'visits';

/** Between them, these two take every path through the broker. */
const ON_SERVICES = ['scale', 'heal by alert'];

const LEAVE_THE_VIM = ['modify', 'cancelled drain'];

/** Elsewhere, these workflows are like others. */
const OWN_POINTS: Record<string, RegExp> = {
  'failing instantiate': /:failure$/,
  'drained scale-in': /coordinat|:checkpoint$/,
  'cancelled drain': /coordinat|:checkpoint$/,
};

/** Whether an operation has to wait for the cluster, and so to be woken, varies from run to run. */
const TRIES_AT_FIRST_VISIT = 30;

const cases = Object.entries(WORKFLOWS).flatMap(([name, workflow]) => {
  const usual: Mode = ON_SERVICES.includes(name) ? 'services' : 'serve';
  return (isExhaustive ? MODES : [usual]).map((mode) => ({ name, workflow, mode }));
});

let witness: ClusterWitness;
beforeAll(() => {
  witness = new ClusterWitness();
});
afterAll(() => Promise.all([witness.stop(), stopDrainer()]));

/** Learns the workflow's crash points and end state from undisturbed runs. */
async function rehearse(rig: CrashRig, workflow: Workflow) {
  const [first, second] = [await rig.run(workflow), await rig.run(workflow)];
  const expected = await eventually(async () => {
    const state = await endState(rig.nfvo, witness, first.cnf);
    expect(await endState(rig.nfvo, witness, second.cnf)).toEqual(state);
    return state;
  });
  const last = (await rig.nfvo.operationsOf(first.cnf.id)).at(-1);
  expect(last?.operationState).toBe(ENDINGS.get(workflow) ?? 'COMPLETED');

  const lastVisits = [...new Set(first.visits)].map((point) => {
    const counts = [first, second].map(({ visits }) => visits.filter((at) => at === point).length);
    return { point, visit: Math.min(...counts) };
  });
  return { expected, lastVisits: lastVisits.filter(({ visit }) => visit > 0) };
}

/** False if runs keep ending without that visit. */
async function survives(rig: CrashRig, workflow: Workflow, site: CrashSite, expected: unknown) {
  for (let tries = site.visit === 1 ? TRIES_AT_FIRST_VISIT : 2; tries > 0; tries--) {
    const { cnf, wasKilled } = await rig.run(workflow, site);
    // The witness hears of the last changes a moment after Gybe does.
    await eventually(
      async () => {
        const state = await endState(rig.nfvo, witness, cnf);
        expect({ site, state }).toEqual({ site, state: expected });
      },
      { timeoutMs: 5000 },
    );
    if (wasKilled) return true;
  }
  return false;
}

function pointsOf(sites: CrashSite[]): Set<string> {
  return new Set(sites.map(({ point }) => point));
}

test.concurrent.each(cases)(
  '$name ends as if undisturbed, at whichever crash point it is killed ($mode)',
  async ({ name, workflow, mode }) => {
    const rig = await CrashRig.start(mode);
    try {
      const { expected, lastVisits } = await rehearse(rig, workflow);
      const kinds = [
        'commit',
        'publish',
        'ack',
        ...(LEAVE_THE_VIM.includes(name) ? [] : ['side-effect']),
      ];
      expect(lastVisits.map(({ point }) => point.split(':', 2).join(':'))).toEqual(
        expect.arrayContaining(kinds.flatMap((kind) => [`before:${kind}`, `after:${kind}`])),
      );

      const isNew = ({ point }: CrashSite) => OWN_POINTS[name]?.test(point) ?? true;
      const sites = isExhaustive ? lastVisits : lastVisits.filter(isNew);
      const kills: CrashSite[] = [];
      const kill = async (site: CrashSite) => {
        const wasKilled = await survives(rig, workflow, site, expected);
        if (wasKilled) kills.push(site);
        return wasKilled;
      };
      for (const { point, visit: last } of sites) {
        if (isExhaustive) {
          for (let visit = 1; await kill({ point, visit });) visit++;
        } else {
          // Just after the first of a kind and just before the last, the most is half done.
          let visit = point.startsWith('before:') ? last : 1;
          while (visit > 0 && !(await kill({ point, visit }))) visit--;
        }
      }
      expect(kills).not.toEqual([]);
      expect(pointsOf(kills)).toEqual(pointsOf(sites));
      if (isExhaustive) process.stderr.write(`${name} (${mode}): ${kills.length} kills\n`);
    } finally {
      await rig.stop();
    }
  },
  isExhaustive ? 3_600_000 : 600_000,
);
