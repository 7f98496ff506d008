import type { CancelMode } from '@gybe/sol-models';
import { useState } from 'preact/hooks';
import { request, type Operation, type Step } from '../api/routes.js';
import { Notice } from '../parts/badge.js';
import { isUnderWay } from '../parts/status.js';
import { counted, deedOf } from '../words.js';
import { Action, Confirm, type Closable } from './action.js';
import { Choices } from './choices.js';
import { StepList } from './planned.js';

// Retry, rollback, cancel and fail. Each preview is a reading of the operation's stored plan.

type Props = Closable & { operation: Operation };

const CANCEL_MODES: Record<CancelMode, [string, string]> = {
  GRACEFUL: ['Graceful', 'Calls to the VIM that are in flight finish first.'],
  FORCEFUL: ['Forceful', 'They are abandoned, and may still take effect.'],
};

export function RecoveryActions({ operation }: { operation: Operation }) {
  if (isUnderWay(operation)) {
    return (
      <Action
        key="cancel"
        label="Cancel"
        dialog={(props) => <Cancel {...props} operation={operation} />}
      />
    );
  }
  if (operation.operationState !== 'FAILED_TEMP') return null;
  const isOneWay = operation.operation === 'HEAL' || operation.operation === 'TERMINATE';
  return (
    <>
      <Action
        label="Retry"
        isPrimary
        dialog={(props) => <Retry {...props} operation={operation} />}
      />
      <Action
        label="Roll back"
        obstacle={isOneWay && 'What a heal or a termination has deleted cannot be brought back.'}
        dialog={(props) => <RollBack {...props} operation={operation} />}
      />
      <Action label="Mark failed" dialog={(props) => <Fail {...props} operation={operation} />} />
    </>
  );
}

function dialogFor(
  task: 'retry' | 'rollback' | 'fail' | 'cancel',
  verb: string,
  { operation, onClose }: Props,
  body?: { cancelMode: CancelMode },
) {
  const params = { id: operation.id };
  return {
    title: `${verb}: ${deedOf(operation).toLowerCase()}`,
    verb,
    request: request(`POST /vnflcm/v2/vnf_lcm_op_occs/{id}/${task}`, { params, body }),
    onClose,
  };
}

const isLeft = ({ state }: Step) => state !== 'done';

/** The driver's steps that may have had effects. Planning, hooks and recording have no undo. */
function started({ plan }: Operation): Step[] {
  return plan.do.filter(({ id, startedAt }) => startedAt && !/^(plan$|record$|hook:)/.test(id));
}

function Steps({ lead, steps }: { lead: string; steps: Step[] }) {
  return (
    <>
      <strong>
        {lead} {counted(steps.length, 'step')}
      </strong>
      <StepList steps={steps} />
    </>
  );
}

function Retry(props: Props) {
  const { phase, plan } = props.operation;
  const wasRollingBack = phase === 'undo';
  return (
    <Confirm {...dialogFor('retry', 'Retry', props)}>
      <div class="preview">
        <h3>Preview</h3>
        <p>It goes on with the same plan, and a new deadline.</p>
        {wasRollingBack && (
          <Notice tone="warn">A rollback has begun, so steps that were done run again too.</Notice>
        )}
        <Steps
          lead="Runs"
          steps={plan.do.filter(wasRollingBack ? ({ id }) => id !== 'plan' : isLeft)}
        />
      </div>
    </Confirm>
  );
}

function RollBack(props: Props) {
  const { operation } = props;
  return (
    <Confirm {...dialogFor('rollback', 'Roll back', props)} isDestructive>
      <div class="preview">
        <h3>Preview</h3>
        {operation.phase === 'undo' ? (
          <>
            <p>The rollback goes on from where it stopped.</p>
            <Steps lead="Runs" steps={operation.plan.undo.filter(isLeft)} />
          </>
        ) : (
          <>
            <p>Whatever may have started is undone, last first. The instance is then free.</p>
            <Steps lead="Undoes" steps={started(operation).toReversed()} />
          </>
        )}
      </div>
    </Confirm>
  );
}

function Fail(props: Props) {
  return (
    <Confirm {...dialogFor('fail', 'Mark failed', props)} isDestructive>
      <div class="preview">
        <h3>Preview</h3>
        <Notice tone="warn">
          This frees the instance and cleans up nothing. It cannot be retried or rolled back later.
        </Notice>
        <Steps lead="Leaves in the VIM the work of" steps={started(props.operation)} />
      </div>
    </Confirm>
  );
}

function Cancel(props: Props) {
  const [cancelMode, setMode] = useState<CancelMode>('GRACEFUL');
  const { operationState, phase, plan } = props.operation;
  const left = plan[phase].filter(isLeft);
  return (
    <Confirm {...dialogFor('cancel', 'Cancel operation', props, { cancelMode })} isDestructive>
      <Choices legend="How" value={cancelMode} onChange={setMode} options={CANCEL_MODES} />
      <div class="preview">
        <h3>Preview</h3>
        <p>
          {operationState === 'STARTING'
            ? 'Nothing has changed yet, so it ends as rolled back.'
            : 'What is done stays done. It then holds the instance until you decide what follows.'}
        </p>
        <Steps lead="Stops" steps={left.filter(({ state }) => state !== 'pending')} />
        <Steps lead="Does not start" steps={left.filter(({ state }) => state === 'pending')} />
      </div>
    </Confirm>
  );
}
