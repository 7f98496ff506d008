import type { ComponentChildren, RefObject } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from './badge.js';

const HAS_OWN_ENTER = 'a, button, summary, textarea';

interface DialogProps {
  title: string;
  /** Called once it has closed, and the browser has given the focus back. */
  onClose: () => void;
  handle?: RefObject<HTMLDialogElement | null>;
  /** It cannot be closed meanwhile, since the outcome of its request would then go unseen. */
  isBusy?: boolean;
  /** For an Enter that means nothing else where it is pressed. */
  onEnter?: () => void;
  children: ComponentChildren;
}

/** Open for as long as it is drawn. */
export function Dialog({ title, onClose, handle, isBusy, onEnter, children }: DialogProps) {
  const own = useRef<HTMLDialogElement>(null);
  const dialog = handle ?? own;
  const id = useId();
  useLayoutEffect(() => dialog.current?.showModal(), [dialog]);
  const onKeyDown = (event: KeyboardEvent) => {
    const { key, target, repeat, isComposing } = event;
    // A browser lets a page refuse only one `cancel` event in a row, but any number of keys.
    if (key === 'Escape' && isBusy) event.preventDefault();
    if (key !== 'Enter' || !onEnter || isComposing) return;
    if (target instanceof Element && target.matches(HAS_OWN_ENTER)) return;
    event.preventDefault();
    // The Enter that opened the dialog may still be held down.
    if (!repeat) onEnter();
  };
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose} onKeyDown={onKeyDown}>
      <div class="card-head">
        <h2 id={id}>{title}</h2>
        <button
          class="plain"
          aria-label="Close"
          disabled={isBusy}
          onClick={() => dialog.current?.close()}
        >
          <Icon name="close" />
        </button>
      </div>
      {children}
    </dialog>
  );
}

interface FootProps {
  verb: string;
  isDestructive?: boolean;
  isBusy: boolean;
  mayConfirm: boolean;
  onConfirm: () => void;
  onBack: () => void;
}

/** While busy, the confirming button is only marked as disabled, so that it keeps the focus. */
export function DialogFoot(props: FootProps) {
  const { verb, isDestructive, isBusy, mayConfirm, onConfirm, onBack } = props;
  return (
    <div class="dialog-foot">
      <button disabled={isBusy} onClick={onBack}>
        Back
      </button>
      <button
        class={isDestructive ? 'danger' : 'primary'}
        disabled={!mayConfirm && !isBusy}
        aria-disabled={isBusy}
        onClick={onConfirm}
      >
        {verb}
      </button>
    </div>
  );
}
