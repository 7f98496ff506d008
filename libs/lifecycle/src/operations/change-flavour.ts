import { isDeepStrictEqual } from 'node:util';
import {
  checkSizeRequest,
  flavourOf,
  requestedSize,
  type ChangeVnfFlavourRequest,
  type Flavour,
  type JsonObject,
  type Vnfd,
  type VnfInfoModificationRequest,
} from '@gybe/sol-models';
import type { DecryptedInstance } from '@gybe/store';
import { abandonedChanges } from '../revisions/rollback.js';
import { chartSettings } from './configuration.js';
import { checkModification, connectionsAfter, modifiedRecord } from './modification.js';
import { expectStarted, instantiatedInfo, type Operation } from './operation.js';
import { withMciops, withSelfSizedLevels } from './package-content.js';
import { withinSizeLimit } from './size-limits.js';

export const changeFlavour: Operation<'CHANGE_FLAVOUR'> = {
  check(params, row, tx) {
    expectStarted(row.document);
    checkSizeRequest(params);
    return checkModification(tx, row, asModification(params));
  },

  async plan(params, planning) {
    const { before } = planning;
    const { vnfdId } = before.instance;
    const { vnfd, readArtifact } = await planning.openPackage(vnfdId);
    const flavour = flavourOf(vnfd, params.newFlavourId);
    const { vdus, ...scaling } = requestedSize(flavour, params);

    const carried = {
      ...before.instance,
      vnfConfigurableProperties: propertiesIn(flavour, vnfd, before),
    };
    const modified = modifiedRecord({ ...before, instance: carried }, asModification(params));
    const { driver, context } = planning.connect();
    const additionalParams = withMciops(flavour, params.additionalParams);
    const { steps, deployment, provisional, desired, notes, matching } = await driver.plan(
      {
        operation: 'CHANGE_FLAVOUR',
        vnfdId,
        deployment: before.deployment,
        abandoned: await abandonedChanges(planning),
        vdus,
        aspects: flavour.aspects,
        additionalParams,
        chartSettings: chartSettings(vnfd, flavour, modified.instance.vnfConfigurableProperties),
        readArtifact: withinSizeLimit(readArtifact),
        readCurrentArtifact: readArtifact,
      },
      context,
    );

    const { scaleStatus, maxScaleLevels, ...info } = instantiatedInfo(before);
    const instance = {
      ...modified.instance,
      instantiatedVnfInfo: {
        ...info,
        flavourId: flavour.id,
        ...(scaling.scaleStatus.length > 0 && scaling),
      },
    };
    // The old flavour's sizes say nothing of the new one's, so following starts afresh.
    const { anchor, replicas, drift, objectDrift, ...rest } = modified;
    const outcome = { ...rest, instance, deployment };
    return withSelfSizedLevels({ steps, notes, provisional, desired, matching, outcome }, flavour);
  },

  target: ({ newFlavourId }) => ({ flavourId: newFlavourId }),
  connections: (params, before) => connectionsAfter(before, asModification(params)),
  mayCreateVnfcs: () => true,
  revision: { appliedAs: 'upgrade' },
};

/** The new flavour's values replace the old one's, but not those that a client has changed. */
function propertiesIn(
  next: Flavour,
  vnfd: Vnfd,
  before: DecryptedInstance,
): JsonObject | undefined {
  const defaultsOf = (flavour?: Flavour): JsonObject => ({
    ...vnfd.configurableProperties,
    ...flavour?.configurableProperties,
  });
  const old = defaultsOf(vnfd.flavours.get(instantiatedInfo(before).flavourId));
  const current = before.instance.vnfConfigurableProperties ?? {};
  const entries = Object.keys({ ...current, ...defaultsOf(next) }).map((name) => {
    const source = isDeepStrictEqual(current[name], old[name]) ? defaultsOf(next) : current;
    return [name, source[name]] as const;
  });
  const set = entries.filter(([, value]) => value !== undefined);
  return set.length > 0 ? Object.fromEntries(set) : undefined;
}

/** What the request does to the record, as the PATCH that would do the same. */
function asModification(request: ChangeVnfFlavourRequest): VnfInfoModificationRequest {
  const {
    additionalParams,
    extVirtualLinks,
    extManagedVirtualLinks,
    newFlavourId,
    instantiationLevelId,
    targetScaleLevelInfo,
    ...modification
  } = request;
  return modification;
}
