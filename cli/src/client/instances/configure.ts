import { withParameters } from '@gybe/infra-drivers/package-readers';
import { isJsonObject, type JsonObject } from '@gybe/sol-models';
import { withValues, type ValuesOptions } from '../../sources/values.js';
import { perform, type WaitOptions } from '../operations/perform.js';
import { resolveInstance } from '../resolve.js';
import type { Result, Session } from '../session.js';

export interface ConfigureOptions extends ValuesOptions, WaitOptions {
  reason?: string;
}

export async function configure(
  session: Session,
  text: string,
  options: ConfigureOptions,
): Promise<Result> {
  const { helm_parameters: settings } = await withValues({}, options);
  if (!settings) throw new Error('Say what to change, with --set or --values.');
  const { id, vnfConfigurableProperties: current } = await resolveInstance(session.api, text);
  const patch = withParameters({}, settings, {}, { isTyped: true });
  const params = { vnfConfigurableProperties: inPlace(patch, current), reason: options.reason };
  return perform(session, id, { operation: 'MODIFY_INFO', params }, options);
}

/** A property that the instance has among its additional ones is changed there. */
function inPlace(patch: JsonObject, current: JsonObject = {}): JsonObject {
  const { additionalConfigurableProperties: additional } = current;
  const isAdditional = ([name]: [string, unknown]) =>
    isJsonObject(additional) && Object.hasOwn(additional, name) && !Object.hasOwn(current, name);
  const moved = Object.entries(patch).filter(isAdditional);
  if (moved.length === 0) return patch;
  const { additionalConfigurableProperties: given } = patch;
  return {
    ...Object.fromEntries(Object.entries(patch).filter((entry) => !isAdditional(entry))),
    additionalConfigurableProperties: {
      ...(isJsonObject(given) && given),
      ...Object.fromEntries(moved),
    },
  };
}
