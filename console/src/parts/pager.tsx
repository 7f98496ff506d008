import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { useValue } from '../observable.js';
import { pageOf, route, turnPage } from '../route.js';
import { formatNumber } from '../words.js';

export const PAGE_ROWS = 50;

interface PagerProps {
  /** Each is undefined at its end of the list. */
  back: (() => void) | undefined;
  forward: (() => void) | undefined;
  words?: [back: string, forward: string];
  children?: ComponentChildren;
}

export function Pager({ back, forward, words = ['Previous', 'Next'], children }: PagerProps) {
  if (!back && !forward) return null;
  // A button that is `disabled` under the keyboard's focus would drop it.
  return (
    <div class="pager">
      <span class="muted">{children}</span>
      <button type="button" aria-disabled={!back} onClick={back}>
        {words[0]}
      </button>
      <button type="button" aria-disabled={!forward} onClick={forward}>
        {words[1]}
      </button>
    </div>
  );
}

interface OffsetProps {
  offset: number;
  total: number;
  size?: number;
  go: (offset: number) => void;
}

export function OffsetPager({ offset, total, size = PAGE_ROWS, go }: OffsetProps) {
  const end = Math.min(offset + size, total);
  return (
    <Pager
      back={offset > 0 ? () => go(Math.max(0, Math.min(offset, total) - size)) : undefined}
      forward={end < total ? () => go(end) : undefined}
    >
      {offset < total &&
        `${formatNumber(offset + 1)}–${formatNumber(end)} of ${formatNumber(total)}`}
    </Pager>
  );
}

interface Paging {
  /** Unique in the view. With one, the page is kept in the address. A list in a dialog has none. */
  name?: string;
  /** Until the page is turned, it is the one with this item. */
  startAt?: number;
}

/** A page of a list that is all in memory. */
export function usePage<Item>(items: Item[], size = PAGE_ROWS, { name, startAt = 0 }: Paging = {}) {
  const [own, setOwn] = useState<number>();
  const address = useValue(route);
  const asked = name === undefined ? own : offsetOf(pageOf(address, name), size);
  const go = name === undefined ? setOwn : (to: number) => turnPage(name, String(to / size + 1));
  const index = Math.max(0, Math.min(asked ?? startAt, items.length - 1));
  const offset = index - (index % size);
  return {
    shown: items.slice(offset, offset + size),
    pager: <OffsetPager offset={offset} total={items.length} size={size} go={go} />,
  };
}

function offsetOf(page: string, size: number): number | undefined {
  return /^\d+$/.test(page) ? (Number(page) - 1) * size : undefined;
}
