/** Words a value, with its unit. */
export type Unit = (value: number) => string;

const digits = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Takes the largest of `names` of which there is at least one. Each is a thousand of the last. */
function inThousands(names: string[]): Unit {
  return (value) => {
    const rounded = Math.abs(Number(value.toPrecision(3)));
    const power = Math.max(
      0,
      names.findLastIndex((_, at) => rounded >= 1000 ** at),
    );
    return `${digits.format(value / 1000 ** power)} ${names[power] ?? ''}`.trim();
  };
}

const UNITS: [metric: RegExp, unit: Unit][] = [
  [/^VCpu/, (cores) => `${digits.format(cores)} ${cores === 1 ? 'core' : 'cores'}`],
  [/^V(Memory|Disk)/, (share) => `${digits.format(100 * share)} %`],
  [/^Byte/, inThousands(['B', 'kB', 'MB', 'GB', 'TB', 'PB'])],
];

export function unitOf(metric: string): Unit {
  const [, unit] = UNITS.find(([pattern]) => pattern.test(metric)) ?? [];
  return unit ?? inThousands(['', 'thousand', 'million', 'billion', 'trillion']);
}
