import type { Labels } from '@gybe/sol-models';

export function LabelList({ labels }: { labels: Labels }) {
  return (
    <span class="labels">
      {Object.entries(labels)
        .toSorted(([a], [b]) => a.localeCompare(b))
        .map(([key, value]) => (
          <span key={key}>
            {key}={value}{' '}
          </span>
        ))}
    </span>
  );
}
