import { useLive } from '../api/live.js';
import { request } from '../api/routes.js';
import { path } from '../route.js';
import { nameOf } from '../words.js';

export const NAME_POLL_MS = 60_000;

interface LinkProps {
  id: string;
  name: string | undefined;
  /** It then has no page to lead to. */
  isDeleted?: boolean;
}

export function InstanceLink({ id, name, isDeleted }: LinkProps) {
  const shown = nameOf({ id, vnfInstanceName: name });
  return isDeleted ? (
    <span title={id}>
      {shown} <span class="muted">(deleted)</span>
    </span>
  ) : (
    <a href={path`#/fleet/${id}`} title={id}>
      {shown}
    </a>
  );
}

/** For where an answer has only ids, of which this takes 100. What it gives fits `InstanceLink`. */
export function useInstances(ids: (string | undefined)[]) {
  const id = [...new Set(ids)].filter((one) => one !== undefined);
  const { data } = useLive(
    id.length > 0 ? request('GET /gybe/v1/overview/names', { query: { id } }) : undefined,
    NAME_POLL_MS,
  );
  return (wanted: string) => {
    const found = data?.items.find((one) => one.id === wanted) ?? { id: wanted };
    return {
      id: wanted,
      name: nameOf(found),
      project: found.project,
      isDeleted: found.isInstanceDeleted,
    };
  };
}

export function useInstanceNames(ids: (string | undefined)[]): (id: string) => string {
  const instanceOf = useInstances(ids);
  return (id) => instanceOf(id).name;
}
