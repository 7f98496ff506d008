const HEADER = /^--- (.*)\n\+\+\+ (.*)\n(?=@@ )/m;
const NO_FILE = '/dev/null';
/** Of a longer diff, the later objects start folded. */
const OPEN_OBJECTS = 10;

const LINE_CLASSES: Record<string, string | undefined> = { '+': 'added', '-': 'removed' };

/** A unified diff, an object at a time. */
export function Diff({ text }: { text: string }) {
  const [preamble = '', ...rest] = text.split(HEADER);
  const objects = Array.from({ length: rest.length / 3 }, (_, index) =>
    rest.slice(3 * index, 3 * index + 3),
  );
  return (
    <div class="diff">
      {preamble && <p class="muted">{preamble.replace(/^# /gm, '')}</p>}
      {objects.map(([before = '', after = '', hunks = ''], index) => (
        <details key={before + after} open={index < OPEN_OBJECTS}>
          <summary>
            {after === NO_FILE ? before : after}{' '}
            <span class="muted">
              {before === NO_FILE && 'is added'}
              {after === NO_FILE && 'is removed'}
            </span>
          </summary>
          <pre>{hunks.trimEnd().split('\n').slice(1).map(lineOf)}</pre>
        </details>
      ))}
    </div>
  );
}

function lineOf(line: string) {
  if (line.startsWith('@@')) return <span class="gap">⋯</span>;
  return <span class={LINE_CLASSES[line.charAt(0)]}>{line}</span>;
}
