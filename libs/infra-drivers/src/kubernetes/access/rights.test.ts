import { readFileSync } from 'node:fs';
import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { RIGHTS } from './rights.js';

const CHART_RULES = new URL('../../../../../deploy/helm/gybe/files/rights.yaml', import.meta.url);

type Rule = Record<'apiGroups' | 'resources' | 'verbs', string[]>;

const spelledOut = ({ apiGroups, resources, verbs }: Rule) =>
  apiGroups.flatMap((group) =>
    resources.flatMap((resource) => verbs.map((verb) => `${verb} ${resource} of '${group}'`)),
  );

test("Gybe's chart grants exactly the rights that `gybe vim check` looks for in a namespace", () => {
  const granted = parse(readFileSync(CHART_RULES, 'utf8')) as Rule[];
  const sought = RIGHTS.filter(({ isClusterWide }) => !isClusterWide).map(
    ({ group, resource, verbs }) => ({ apiGroups: [group], resources: [resource], verbs }),
  );

  expect(granted.flatMap(spelledOut).sort()).toEqual(sought.flatMap(spelledOut).sort());
});
