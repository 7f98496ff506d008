import { Icon, type Tone } from '../parts/badge.js';
import { counted } from '../words.js';

/** No label is wider. */
const LABEL_PX = 190;
const MAX_LANES = 4;
const LANE_PX = 26;

const px = (length: number) => `${length}px`;

/** Something that happened at one time. */
export interface Mark {
  at: number;
  label: string;
  description: string;
  tone: Tone;
  link: string;
}

/** In epoch milliseconds. */
export type Range = [from: number, to: number];

/** Where the lines are drawn, in pixels. */
export interface Area {
  left: number;
  width: number;
}

/** Links above a plot, each with a rule down through it. Those that are close go on other lanes. */
export function Marks({ marks, range, area }: { marks: Mark[]; range: Range; area: Area }) {
  const placed = inLanes(marks, range, area.width);
  const lanes = Math.max(0, ...placed.map(({ lane = -1 }) => lane + 1));
  const unlabelled = placed.filter(({ lane }) => lane === undefined).length;
  return (
    <>
      {unlabelled > 0 && (
        <small>
          {counted(unlabelled, 'mark')} had no room for a label. The table below lists them all.
        </small>
      )}
      <div
        class="marks"
        style={{ marginLeft: px(area.left), width: px(area.width), height: px(lanes * LANE_PX) }}
      >
        {placed.map(({ share, lane, label, description, tone, link }) => (
          <div
            key={link}
            class={`mark ${tone}`}
            style={{ left: `${100 * share}%`, top: px((lane ?? lanes) * LANE_PX) }}
          >
            {lane !== undefined && (
              <a
                class={`badge ${tone}`}
                href={link}
                title={description}
                // It slides along its rule, and so stays within the plot at both ends.
                style={{ maxWidth: px(LABEL_PX), translate: `${-100 * share}%` }}
              >
                <Icon name={tone} />
                {label}
              </a>
            )}
          </div>
        ))}
      </div>
    </>
  );
}

/** What did not go well has the first claim to a label, and then what is newest. */
function inLanes(marks: Mark[], [from, to]: Range, width: number) {
  const lanes = Array.from({ length: MAX_LANES }, (): number[] => []);
  const least = LABEL_PX / Math.max(1, width - LABEL_PX);
  const isGood = ({ tone }: Mark) => Number(tone === 'good');
  return marks
    .toSorted((a, b) => isGood(a) - isGood(b) || b.at - a.at)
    .map((mark) => {
      const share = Math.min(1, Math.max(0, (mark.at - from) / (to - from)));
      const lane = lanes.findIndex((taken) => taken.every((one) => Math.abs(one - share) > least));
      lanes[lane]?.push(share);
      return { ...mark, share, lane: lane < 0 ? undefined : lane };
    })
    .sort((a, b) => a.at - b.at);
}
