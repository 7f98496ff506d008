import { useEffect, useRef, useState } from 'preact/hooks';
import { ApiError, send } from '../api/client.js';
import { request, type Package } from '../api/routes.js';
import { useSubmit } from '../api/live.js';
import { Dialog } from '../parts/dialog.js';
import { Failure, Notice } from '../parts/badge.js';
import type { Closable } from './action.js';

export function UploadDialog({ onClose }: Closable) {
  const field = useRef<HTMLInputElement>(null);
  const [onboarded, setOnboarded] = useState<Package>();
  const { isBusy, error, submit } = useSubmit();
  const sending = useRef<AbortController>(null);
  const stop = () => sending.current?.abort();
  useEffect(() => stop, []);
  const onSubmit = (event: Event) => {
    event.preventDefault();
    const file = field.current?.files?.[0];
    setOnboarded(undefined);
    if (!file) return;
    submit(async () => {
      sending.current = new AbortController();
      setOnboarded(await upload(file, sending.current.signal));
    });
  };
  const onEnter = () => {
    const input = field.current;
    if (input?.value) input.form?.requestSubmit();
    else input?.click();
  };
  return (
    <Dialog title="Upload a package" isBusy={isBusy} onEnter={onEnter} onClose={onClose}>
      <form onSubmit={onSubmit}>
        <div class="dialog-body">
          <label class="field">
            Zip file (CSAR)
            <input ref={field} type="file" accept=".zip,.csar" required autofocus />
          </label>
          <small>It is checked as it arrives. No instance changes until you update it.</small>
          <div role="status">
            {isBusy && <Notice tone="busy">Uploading and checking…</Notice>}
            {onboarded && (
              <Notice tone="good">
                {onboarded.vnfProductName} {onboarded.vnfSoftwareVersion} is ready to use.
              </Notice>
            )}
          </div>
          <Failure error={error} />
        </div>
        <div class="dialog-foot">
          {isBusy && (
            <button type="button" onClick={stop}>
              Stop
            </button>
          )}
          <button class="primary" aria-disabled={isBusy}>
            Upload
          </button>
        </div>
      </form>
    </Dialog>
  );
}

/** The same bytes give the same package, so what has had no answer is sent once more. */
async function upload(file: File, signal: AbortSignal): Promise<Package> {
  const attempt = () => send({ ...request('POST /gybe/v1/vnf_packages'), body: file, signal });
  const isUnanswered = (error: unknown) => error instanceof ApiError && error.isTransient;
  try {
    const reply = await attempt().catch((error: unknown) => {
      if (isUnanswered(error)) return attempt();
      throw error;
    });
    return reply.body;
  } catch (cause) {
    if (signal.aborted) throw new Error('The upload was stopped.', { cause });
    const { message } = cause as ApiError;
    throw new Error(
      isUnanswered(cause)
        ? `${message} ${file.name} may have been taken. Uploading it again is safe, and will tell.`
        : `${file.name} was refused. ${message}`,
      { cause },
    );
  }
}
