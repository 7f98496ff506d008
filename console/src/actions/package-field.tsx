import { useCatalogue } from '../api/catalogue.js';
import type { CatalogueEntry } from '../api/routes.js';
import { Loaded } from '../parts/page.js';
import { packageName } from '../words.js';
import { SelectField } from './fields.js';

interface Props {
  /** An admin sees other projects' packages too, where the same VNFD id may mean another. */
  project: string;
  /** Packages of these come before the others. */
  products: string[];
  /** What it means to choose none. */
  unset: string;
  /** The VNFD that `unset` stands for, which is not offered twice. */
  present?: string;
  value: string;
  onChange: (vnfdId: string) => void;
}

/** A choice among the enabled packages of a project, the newest first. */
export function PackageField({ project, products, unset, present, ...field }: Props) {
  const fits = ({ vnfProductName = '' }: CatalogueEntry) =>
    Number(products.includes(vnfProductName));
  // One that is disabled meanwhile stays in sight, as the request still names it.
  const isOffered = ({ vnfdId, operationalState }: CatalogueEntry) =>
    vnfdId === field.value || (vnfdId !== present && operationalState === 'ENABLED');
  const optionsOf = (entries: CatalogueEntry[]) =>
    entries
      .filter((entry) => entry.project === project && isOffered(entry))
      .toSorted((a, b) => fits(b) - fits(a))
      .map((entry): [string, string] => [
        entry.vnfdId ?? '',
        `${packageName(entry)} (${entry.vnfdId ?? ''})`,
      ]);
  return (
    <Loaded live={useCatalogue()}>
      {(entries) => (
        <SelectField label="Package" options={[['', unset], ...optionsOf(entries)]} {...field} />
      )}
    </Loaded>
  );
}
