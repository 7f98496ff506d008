import { useState } from 'preact/hooks';
import type { InstanceSummary } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { Planned, type ForInstance } from './planned.js';

/** Asks for levels, not steps, so an alert that scales meanwhile cannot make it overshoot. */
export function ScaleDialog(props: ForInstance & { aspects: InstanceSummary['scaleStatus'] }) {
  const [typed, setTyped] = useState(new Map<string, string>());
  const asked = props.aspects.flatMap(({ aspectId, maxScaleLevel: max }) => {
    const text = typed.get(aspectId);
    return text ? { aspectId, scaleLevel: Number(text), max } : [];
  });
  const wrong = asked.find(
    ({ scaleLevel, max }) => !Number.isInteger(scaleLevel) || scaleLevel < 0 || scaleLevel > max,
  );
  const scaleInfo = asked.map(({ aspectId, scaleLevel }) => ({ aspectId, scaleLevel }));
  const isAsked = asked.length > 0 && !wrong;
  return (
    <Planned
      {...props}
      verb="Scale"
      task={isAsked ? { operation: 'SCALE_TO_LEVEL', params: { scaleInfo } } : undefined}
    >
      {props.aspects.map(({ aspectId, scaleLevel, maxScaleLevel }) => (
        <label key={aspectId} class="field inline">
          <span>
            Level of {aspectId}{' '}
            <small>
              Now {scaleLevel}, of 0 to {maxScaleLevel}
            </small>
          </span>
          <input
            type="number"
            min={0}
            max={maxScaleLevel}
            value={typed.get(aspectId) ?? scaleLevel}
            onInput={(event) => setTyped(new Map(typed).set(aspectId, event.currentTarget.value))}
          />
        </label>
      ))}
      {wrong && (
        <Notice tone="bad" isUrgent>
          The level of {wrong.aspectId} must be a whole number from 0 to {wrong.max}.
        </Notice>
      )}
    </Planned>
  );
}
