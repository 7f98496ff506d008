import type { Point } from '@gybe/sol-models';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { useValue } from '../observable.js';
import { isDark } from '../shell/theme.js';
import { counted } from '../words.js';
import { Marks, type Area, type Mark, type Range } from './marks.js';
import type { Unit } from './units.js';

const HEIGHT = 280;
/** A canvas cannot use the style sheet's. Each stands out on both backgrounds. */
const COLOURS = [
  '#3b7bea',
  '#d9730d',
  '#15996a',
  '#c850c0',
  '#8a6fe8',
  '#d8434e',
  '#1597b0',
  '#8a8f22',
];

export const MAX_LINES = COLOURS.length;

export interface Line {
  label: string;
  /** Nothing is drawn from one to the next. */
  runs: Point[][];
}

interface PlotProps {
  lines: Line[];
  marks: Mark[];
  range: Range;
  unit: Unit;
}

/** Lines over time. The marks are links beside the canvas, so that a keyboard reaches them. */
export function Plot({ lines, marks, range, unit }: PlotProps) {
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot>(null);
  const [area, setArea] = useState<Area>();
  const dark = useValue(isDark);
  const labels = lines.map(({ label }) => label);

  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const onDraw = ({ over }: uPlot) => setArea({ left: over.offsetLeft, width: over.offsetWidth });
    const size = () => ({ width: element.clientWidth, height: HEIGHT });
    const options = { ...optionsFor(labels, unit, dark), ...size(), hooks: { draw: [onDraw] } };
    const made = new uPlot(options, undefined, element);
    const observer = new ResizeObserver(() => made.setSize(size()));
    observer.observe(element);
    chart.current = made;
    return () => {
      observer.disconnect();
      made.destroy();
    };
  }, [JSON.stringify(labels), dark]);

  useLayoutEffect(
    () => chart.current?.setData(align(lines, range)),
    [JSON.stringify([lines, range]), dark],
  );

  return (
    <div class="plot">
      {area && <Marks marks={marks} range={range} area={area} />}
      <div ref={host} />
      <p class="unseen">{lines.map((line) => describe(line, unit)).join(' ')}</p>
    </div>
  );
}

/** Has uPlot's `join` widen a `null` over the times that only other lines have. */
const EXPAND_NULLS = 2;

/** A `null` after each run breaks the line. The range's ends are among the times, so the axis spans it. */
function align(lines: Line[], range: Range): uPlot.AlignedData {
  const tables = lines.map(({ runs }): uPlot.AlignedData => {
    const points = runs.flatMap((run) => [...run, [(run.at(-1)?.[0] ?? 0) + 1, null] as const]);
    return [points.map(([at]) => at), points.map(([, value]) => value)];
  });
  const all = [...tables, [range, [null, null]] satisfies uPlot.AlignedData];
  const modes = all.map(() => [EXPAND_NULLS, EXPAND_NULLS]);
  return uPlot.join(all, modes).slice(0, -1) as uPlot.AlignedData;
}

/** A dot at the end of each run shows even one that is narrower than a pixel. */
function endsOfRuns({ data }: uPlot, line: number): number[] {
  const values = Array.from(data[line] ?? []);
  return values.flatMap((value, at) =>
    typeof value === 'number' && values[at + 1] === null ? at : [],
  );
}

function optionsFor(labels: string[], unit: Unit, dark: boolean) {
  const rule = { stroke: dark ? '#272d38' : '#e8ebf0', width: 1 };
  const font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const axis = { font, stroke: dark ? '#9aa4b5' : '#596375', grid: rule, ticks: rule };
  return {
    ms: 1,
    cursor: { y: false, drag: { x: false } },
    padding: [8, 28, 0, 0],
    scales: {
      y: { range: (_chart, min, max) => uPlot.rangeNum(Math.min(0, min), max, 0.1, true) },
    },
    axes: [
      { ...axis, size: 34, space: 130, values: timeLabels },
      { ...axis, size: axisWidth, values: (_chart, ticks) => ticks.map(unit) },
    ],
    series: [
      { value: (_chart, at) => (at ? new Date(at).toLocaleString() : '--') },
      ...labels.map((label, index) => ({
        label,
        stroke: COLOURS[index],
        width: 2,
        points: { show: true, size: 5, fill: COLOURS[index], filter: endsOfRuns },
        value: (_chart: uPlot, value: number | null) =>
          typeof value === 'number' ? unit(value) : '--',
      })),
    ],
  } satisfies Partial<uPlot.Options>;
}

/** Room for the longest label, of which no character is wider than 8 px. */
function axisWidth(_chart: uPlot, labels: string[] | null): number {
  return 18 + 8 * Math.max(0, ...(labels ?? []).map(({ length }) => length));
}

function timeLabels(_chart: uPlot, ticks: number[]): string[] {
  const [first = 0, second = first] = ticks;
  const stepMinutes = (second - first) / 60_000;
  const isDaily = stepMinutes >= 23 * 60;
  const format = new Intl.DateTimeFormat(undefined, {
    weekday: stepMinutes >= 120 ? 'short' : undefined,
    day: isDaily ? 'numeric' : undefined,
    hour: isDaily ? undefined : 'numeric',
    minute: isDaily ? undefined : 'numeric',
    second: stepMinutes < 1 ? 'numeric' : undefined,
  });
  return ticks.map((tick) => format.format(tick));
}

function describe({ label, runs }: Line, unit: Unit): string {
  const values = runs.flat().map(([, value]) => value);
  const [least, most, last] = [Math.min(...values), Math.max(...values), values.at(-1) ?? 0].map(
    unit,
  );
  const gaps = runs.length > 1 ? `, with ${counted(runs.length - 1, 'gap')}` : '';
  return `${label}: from ${least} to ${most}, lately ${last}${gaps}.`;
}
