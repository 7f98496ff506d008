import type { ComponentChildren } from 'preact';
import { useContext, useMemo, useRef, useState } from 'preact/hooks';
import { ApiError, newIdempotencyKey, send, type Reply } from '../api/client.js';
import type { ApiRequest } from '../api/routes.js';
import { useSubmit } from '../api/live.js';
import { Dialog, DialogFoot } from '../parts/dialog.js';
import { Failure, Notice } from '../parts/badge.js';
import { Shell } from '../shell/context.js';

const OFFLINE = 'Gybe has not answered.';

/** Whether to offer the caller any change. The API has the last word. */
export function useMayChange(): boolean {
  const { caller } = useContext(Shell);
  return caller !== undefined && caller.role !== 'reader';
}

export interface Closable {
  onClose: () => void;
}

interface Offer {
  label: string;
  /** Why it cannot be done now. */
  obstacle?: string | false;
  isPrimary?: boolean;
}

/** Readers get none. */
export function ActionButton({
  label,
  obstacle,
  isPrimary,
  onClick,
}: Offer & { onClick: () => void }) {
  const { isOffline } = useContext(Shell);
  if (!useMayChange()) return null;
  const why = isOffline ? OFFLINE : obstacle || undefined;
  return (
    <button
      class={isPrimary ? 'primary' : undefined}
      disabled={why !== undefined}
      title={why}
      onClick={onClick}
    >
      {label}
    </button>
  );
}

/** A button for a dialog, which stays open if the button is disabled meanwhile. */
export function Action({
  dialog,
  ...offer
}: Offer & { dialog: (props: Closable) => ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <ActionButton {...offer} onClick={() => setOpen(true)} />
      {isOpen && dialog({ onClose: () => setOpen(false) })}
    </>
  );
}

interface ConfirmProps extends Closable {
  title: string;
  verb: string;
  isDestructive?: boolean;
  /** Undefined until the form asks for something. */
  request: ApiRequest | undefined;
  /** False until what is shown is the preview of this very request. */
  isReady?: boolean;
  onDone?: (reply: Reply<unknown>) => void;
  children: ComponentChildren;
}

/** Shows what a request would do, and sends it when told to. However often, it takes effect once. */
export function Confirm(props: ConfirmProps) {
  const { title, verb, isDestructive, request, isReady = true, onDone, onClose, children } = props;
  const { isOffline } = useContext(Shell);
  const dialog = useRef<HTMLDialogElement>(null);
  const idempotencyKey = useMemo(newIdempotencyKey, [JSON.stringify(request)]);
  const { isBusy, error, submit } = useSubmit();
  // Once it has been sent it may be sent again, though its own effects have spoilt the preview.
  const [sentKey, setSentKey] = useState<string>();
  const isInDoubt = error instanceof ApiError && error.isTransient && sentKey === idempotencyKey;
  const maySend = request !== undefined && ((isReady && !isOffline) || isInDoubt);

  const confirm = () => {
    if (!maySend) return;
    submit(async () => {
      setSentKey(idempotencyKey);
      const reply = await send({ ...request, idempotencyKey });
      dialog.current?.close();
      onDone?.(reply);
    });
  };
  return (
    <Dialog title={title} handle={dialog} isBusy={isBusy} onEnter={confirm} onClose={onClose}>
      <div class="dialog-body" tabIndex={0} role="group" aria-label="What will happen" autofocus>
        {children}
      </div>
      {isInDoubt ? (
        <Notice tone="warn" title={error.message} isUrgent>
          The request may have been taken. Sending it again is safe: it takes effect once.
        </Notice>
      ) : (
        <Failure error={error} />
      )}
      {isOffline && !error && <Notice tone="bad">{OFFLINE} This preview may be old.</Notice>}
      <DialogFoot
        verb={verb}
        isDestructive={isDestructive}
        isBusy={isBusy}
        mayConfirm={maySend}
        onConfirm={confirm}
        onBack={() => dialog.current?.close()}
      />
    </Dialog>
  );
}
