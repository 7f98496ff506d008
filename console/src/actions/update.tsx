import { useState } from 'preact/hooks';
import { Notice } from '../parts/badge.js';
import { Choices } from './choices.js';
import { LinesField } from './fields.js';
import { PackageField } from './package-field.js';
import { Planned, type ForInstance } from './planned.js';
import { readValues, VALUES_HINT } from './values.js';

const WAYS = {
  CHANGE_VNFPKG: ['The whole package', 'Objects are added, changed and deleted to match it.'],
  MODIFY_INFO: ['Images and configuration only', 'Any other edit in the package is left out.'],
} satisfies Record<string, [string, string]>;

export function UpdateDialog({ project, ...props }: ForInstance & { project: string }) {
  const { instance } = props;
  const [vnfdId, setVnfdId] = useState('');
  const [operation, setOperation] = useState<keyof typeof WAYS>('CHANGE_VNFPKG');
  const [values, setValues] = useState('');
  const isChart = instance.instantiatedVnfInfo?.metadata?.release_name !== undefined;
  const takesValues = isChart && operation === 'CHANGE_VNFPKG';
  const { additionalParams, problem } = readValues(takesValues ? values : '');
  const params = { vnfdId: vnfdId || instance.vnfdId, additionalParams };
  const isAsked = problem === undefined && (vnfdId !== '' || additionalParams !== undefined);
  return (
    <Planned {...props} verb="Update" task={isAsked ? { operation, params } : undefined}>
      <PackageField
        project={project}
        products={[instance.vnfProductName]}
        unset={`The one that it has: ${instance.vnfProductName} ${instance.vnfSoftwareVersion}`}
        present={instance.vnfdId}
        value={vnfdId}
        onChange={setVnfdId}
      />
      <Choices legend="What to apply" value={operation} onChange={setOperation} options={WAYS} />
      {takesValues && (
        <LinesField
          label="Values"
          hint={`${VALUES_HINT} It keeps its others.`}
          value={values}
          onInput={setValues}
        />
      )}
      {problem && <Notice tone="warn">{problem}</Notice>}
    </Planned>
  );
}
