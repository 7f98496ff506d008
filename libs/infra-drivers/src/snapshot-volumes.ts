import { Problem } from '@gybe/sol-models';
import { listed } from './kubernetes/steps.js';

/** This is somewhere that an instance keeps data. */
export interface DataVolume {
  /** A request names it by this in `excludeVolumes`. */
  name: string;
  /** Says why it cannot be snapshotted, or not be brought back, if that is so. */
  obstacle?: string;
}

/** Chooses what a snapshot takes. It refuses to leave out anything that the request does not name. */
export function chooseVolumes<Volume extends DataVolume>(volumes: Volume[], excluded: string[]) {
  const [known, unwanted] = [new Set(volumes.map(({ name }) => name)), new Set(excluded)];
  const unknown = excluded.find((name) => !known.has(name));
  if (unknown !== undefined) {
    const choices = `The instance's volumes are: ${listed([...known]) || 'none'}.`;
    throw new Problem(422, `additionalParams.excludeVolumes names '${unknown}'. ${choices}`);
  }
  const taken = volumes.filter(({ name }) => !unwanted.has(name));
  const faults = taken.flatMap(({ name, obstacle }) => (obstacle ? `${name} (${obstacle})` : []));
  if (faults.length > 0) {
    throw new Problem(
      422,
      `These volumes cannot be snapshotted: ${listed(faults, '; ')}. Name them in ` +
        'additionalParams.excludeVolumes, or leave all data out with additionalParams.excludeData.',
    );
  }
  const notes = excluded.length > 0 ? [`The snapshot leaves out ${listed([...unwanted])}.`] : [];
  return { taken, notes };
}
