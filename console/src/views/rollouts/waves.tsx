import type { Rollout, SiteState } from '@gybe/sol-models';
import { Icon, type Tone } from '../../parts/badge.js';
import { Card } from '../../parts/page.js';
import { sharesOf, Tally } from '../../parts/tally.js';
import { counted, formatDuration } from '../../words.js';
import { SITES } from './words.js';

type Verdict = [Tone, string];

const PASSED: Verdict = ['good', 'passed'];
const TO_COME: Verdict = ['idle', 'to come'];
const NOT_REACHED: Verdict = ['idle', 'not passed'];

export function Waves({ rollout }: { rollout: Rollout }) {
  const { waveTotals, sitesByWave, waitingFor, endedAt } = rollout;
  return (
    <Card
      title="Waves"
      actions={
        waitingFor === 'previews' && <span class="muted">Every site is being previewed.</span>
      }
    >
      <ol class="waves">
        {waveTotals.map((total, index) => {
          const size = total - (waveTotals[index - 1] ?? 0);
          return (
            <li aria-current={!endedAt && index + 1 === rollout.wave ? 'step' : undefined}>
              <h3>
                Wave {index + 1} <span class="muted">{counted(size, 'site')}</span>
              </h3>
              <Tally shares={sharesOf(sitesByWave[index] ?? {}, SITES)} of={size} />
              {gatesOf(rollout, index + 1).map(([gate, [tone, verdict]]) => (
                <p class={`gate ${tone}`}>
                  <Icon name={tone} /> {gate}: <span>{verdict}</span>
                </p>
              ))}
            </li>
          );
        })}
      </ol>
    </Card>
  );
}

/** What a wave must pass, in its order, and how far it has come. */
function gatesOf(rollout: Rollout, wave: number): [string, Verdict][] {
  const { state, waitingFor, soakSeconds, conditions, webhookOrigin, needsApproval } = rollout;
  const isOver = wave < rollout.wave || (wave === rollout.wave && state === 'COMPLETED');
  const waitsFor = wave === rollout.wave ? waitingFor : undefined;
  const open = state === 'RUNNING' || state === 'PAUSED' ? TO_COME : NOT_REACHED;
  const checks = conditions.length > 0 ? `, and ${counted(conditions.length, 'condition')}` : '';
  const soak = soakSeconds > 0 ? `Healthy for ${formatDuration(1000 * soakSeconds)}` : 'Healthy';
  const sites = verdictOnSites(rollout.sitesByWave[wave - 1] ?? {}, open);
  // Sites of the wave may be yet to begin, however well those that have are doing.
  const isSoaked = isOver || waitsFor === 'webhook' || waitsFor === 'approval';
  const gates: [string, Verdict][] = [
    [soak + checks, sites ?? (isSoaked ? PASSED : soFar(rollout, wave, open))],
  ];
  if (webhookOrigin !== undefined) {
    const isPassed = isOver || waitsFor === 'approval';
    gates.push([
      'Webhook',
      waitsFor === 'webhook' ? ['busy', 'being asked'] : isPassed ? PASSED : open,
    ]);
  }
  if (needsApproval && wave < rollout.waveTotals.length) {
    gates.push([
      'Approval',
      waitsFor === 'approval' ? ['warn', 'needed now'] : isOver ? ['good', 'given'] : open,
    ]);
  }
  return gates;
}

/** There is none if every site that the wave has begun is updated. */
function verdictOnSites(sites: Rollout['sites'], open: Verdict): Verdict | undefined {
  const has = (...states: SiteState[]) => states.some((state) => sites[state]);
  if (has('failed', 'stuck')) return ['bad', 'failed'];
  if (has('revert-pending', 'reverting', 'reverted')) return ['warn', 'taken back'];
  if (has('changing', 'soaking')) return ['busy', 'being watched'];
  if (has('left-behind')) return ['warn', 'not by every site'];
  return has('updated') ? undefined : open;
}

function soFar({ sitesByWave }: Rollout, wave: number, [tone]: Verdict): Verdict {
  return [tone, `passed by ${counted(sitesByWave[wave - 1]?.updated ?? 0, 'site')}`];
}
