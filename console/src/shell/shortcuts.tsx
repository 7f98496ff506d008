import { useLayoutEffect, useState } from 'preact/hooks';
import { Dialog } from '../parts/dialog.js';
import { Icon } from '../parts/badge.js';
import { SECTIONS } from './sections.js';

const OTHERS = [
  ['/', 'Search the fleet'],
  ['j', 'Next row'],
  ['k', 'Previous row'],
  ['?', 'This list'],
];

/** The keys that work everywhere, and the button that lists them. None of them changes anything. */
export function Shortcuts() {
  const [isOpen, setOpen] = useState(false);
  useLayoutEffect(() => listen(() => setOpen(true)), []);
  const all = [...SECTIONS.map(({ key, title }) => [`g ${key}`, title]), ...OTHERS];
  return (
    <>
      <button class="plain" onClick={() => setOpen(true)}>
        <Icon name="keyboard" />
        <span>Shortcuts</span>
      </button>
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <dl class="shortcuts">
            {all.map(([keys = '', meaning]) => (
              <div>
                <dt>
                  {keys.split(' ').map((key) => (
                    <kbd>{key}</kbd>
                  ))}
                </dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}

function listen(showList: () => void): () => void {
  const actions: Record<string, (() => void) | undefined> = {
    '/': goToSearch,
    '?': showList,
    j: () => moveRow(1),
    k: () => moveRow(-1),
  };
  let previous = '';
  const onKey = (event: KeyboardEvent) => {
    const { key, target, ctrlKey, metaKey, altKey } = event;
    const isTyping =
      target instanceof Element && target.closest('input:not([type=checkbox]), select, dialog');
    if (isTyping || ctrlKey || metaKey || altKey) return;
    const section = previous === 'g' && SECTIONS.find((one) => one.key === key);
    previous = key;
    if (section) location.hash = `#/${section.name}`;
    else if (actions[key]) {
      event.preventDefault();
      actions[key]();
    }
  };
  addEventListener('keydown', onKey);
  return () => removeEventListener('keydown', onKey);
}

function goToSearch(): void {
  const field = document.getElementById('search');
  if (field) field.focus();
  else location.hash = '#/fleet?search=';
}

function moveRow(by: 1 | -1): void {
  const stops = [...document.querySelectorAll('main tbody tr')].flatMap(
    (row) => row.querySelector<HTMLElement>('a, button:enabled') ?? [],
  );
  const at = stops.findIndex((stop) => stop.closest('tr')?.contains(document.activeElement));
  stops[Math.max(0, at + by)]?.focus();
}
