import type { ComponentChildren } from 'preact';
import { useContext, useRef } from 'preact/hooks';
import { useSubmit } from '../api/live.js';
import { Failure } from '../parts/badge.js';
import { Dialog, DialogFoot } from '../parts/dialog.js';
import { Shell } from '../shell/context.js';
import type { Closable } from './action.js';

interface ProcedureProps extends Closable {
  title: string;
  verb: string;
  isDestructive?: boolean;
  isReady: boolean;
  /** It must be safe to run again after it has failed at any point. */
  run: () => Promise<void>;
  children: ComponentChildren;
}

/** Like `Confirm`, for what takes more than one request. */
export function Procedure(props: ProcedureProps) {
  const { title, verb, isDestructive, isReady, run, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const { isBusy, error, submit } = useSubmit();
  const mayRun = !useContext(Shell).isOffline && isReady;
  const close = () => dialog.current?.close();
  const confirm = () => {
    if (mayRun) submit(() => run().then(close));
  };
  return (
    <Dialog title={title} handle={dialog} isBusy={isBusy} onEnter={confirm} onClose={onClose}>
      <div class="dialog-body" tabIndex={0} role="group" aria-label="What will happen" autofocus>
        {children}
      </div>
      <Failure error={error} />
      <DialogFoot
        verb={verb}
        isDestructive={isDestructive}
        isBusy={isBusy}
        mayConfirm={mayRun}
        onConfirm={confirm}
        onBack={close}
      />
    </Dialog>
  );
}
