import type { JsonObject } from '@gybe/sol-models';
import { parseValuesFile } from '@gybe/sol-models/yaml/mappings';
import { linesOf, pairsOf } from './form.js';

export const VALUES_HINT = 'YAML, as in a values file, or one key=value a line.';

/** A text that begins so is no YAML mapping. */
const BEGINS_WITH_PAIR = /^\s*\w[^=\s]*\s*=/;

/** A name as one part of a key for `helm --set`. */
export function keyPart(name: string): string {
  return name.replace(/[\\.[\]]/g, '\\$&');
}

/** The `additionalParams` for a field with `VALUES_HINT`, or none if it sets nothing. */
export function valuesOf(text: string): JsonObject | undefined {
  if (BEGINS_WITH_PAIR.test(text)) return { helm_parameters: pairsOf(linesOf(text), 'Values') };
  const [values = {}, second] = parseValuesFile(text, 'Values');
  if (second) throw new Error('Values: give one YAML document.');
  const settings = Object.entries(values).map(([name, value]) => [keyPart(name), value] as const);
  if (settings.length === 0) return undefined;
  return { helm_parameters: Object.fromEntries(settings), helm_parameters_typed: true };
}

/** Like `valuesOf`, for a form that says what is wrong while it is being filled in. */
export function readValues(text: string): { additionalParams?: JsonObject; problem?: string } {
  try {
    return { additionalParams: valuesOf(text) };
  } catch (error) {
    return { problem: (error as Error).message };
  }
}
