import { isDeepStrictEqual } from 'node:util';
import {
  applyMergePatch,
  checkSizeRequest,
  flavourOf,
  isAdoption,
  isJsonObject,
  modifyInstance,
  publicParams,
  requestedSize,
  withSecretsOf,
  type Flavour,
  type JsonObject,
  type Vnfd,
  type VnfInstance,
} from '@gybe/sol-models';
import { decryptInstance } from '@gybe/store';
import { chooseVims } from '../admission/choose-vims.js';
import { chartSettings } from './configuration.js';
import { checkRecord } from './modification.js';
import { expectState, type Operation } from './operation.js';
import { notesOnMciops, withMciops, withSelfSizedLevels } from './package-content.js';
import { refuseIfNamedForAnother } from './releases.js';
import { withinSizeLimit } from './size-limits.js';

export const instantiate: Operation<'INSTANTIATE'> = {
  async check(params, row, tx) {
    const { project } = row;
    const { instance } = decryptInstance(tx, row);
    expectState(instance, 'NOT_INSTANTIATED');
    checkSizeRequest(params);
    if (isAdoption(params.additionalParams)) {
      await refuseIfNamedForAnother(tx, params.additionalParams?.helm_release_name, instance.id);
    }
    const { vims, registeredVimId } = await chooseVims(tx, project, params.vimConnectionInfo);
    const { extensions = {}, vnfConfigurableProperties = {} } = params;
    const merged = modifyInstance(instance, { extensions, vnfConfigurableProperties }, undefined);
    checkRecord({ ...merged, vimConnectionInfo: vims });
    return { vims, reservations: { registeredVimId } };
  },

  async plan(params, planning) {
    const { before, vims } = planning;
    const { vnfd, readArtifact } = await planning.openPackage(before.instance.vnfdId);
    const flavour = flavourOf(vnfd, params.flavourId);
    const { vdus, scaleStatus, maxScaleLevels } = requestedSize(flavour, params);

    const properties = propertiesAfter(params, before.instance, vnfd, flavour);
    const { driver, context } = planning.connect();
    const { extVirtualLinks, extManagedVirtualLinks } = params;
    const additionalParams = withMciops(flavour, params.additionalParams);
    const {
      steps,
      deployment,
      provisional,
      desired,
      notes = [],
      matching,
    } = await driver.plan(
      {
        operation: 'INSTANTIATE',
        vnfdId: before.instance.vnfdId,
        flavourId: flavour.id,
        vimConnectionId: Object.keys(vims)[0],
        metadata: before.instance.metadata,
        links: { extVirtualLinks, extManagedVirtualLinks },
        vdus,
        aspects: flavour.aspects,
        additionalParams,
        // An adoption changes no value, so these come with the next change.
        chartSettings: isAdoption(additionalParams)
          ? undefined
          : chartSettings(vnfd, flavour, properties),
        leftBehind: before.deployment,
        readArtifact: withinSizeLimit(readArtifact),
      },
      context,
    );

    const { additionalParams: shown } = publicParams({ operation: 'INSTANTIATE', params });
    const instance: VnfInstance = {
      ...before.instance,
      instantiationState: 'INSTANTIATED',
      vimConnectionInfo: vims,
      vnfConfigurableProperties: properties,
      extensions: patched(before.instance.extensions, params.extensions),
      instantiatedVnfInfo: {
        flavourId: flavour.id,
        vnfState: 'STARTED',
        localizationLanguage: params.localizationLanguage,
        ...(isJsonObject(shown) && { additionalParams: shown }),
        ...(scaleStatus.length > 0 && { scaleStatus, maxScaleLevels }),
      },
    };
    const plan = {
      steps,
      provisional,
      matching,
      desired,
      notes: [...notes, ...notesOnMciops(flavour)],
      outcome: { ...before, instance, deployment },
    };
    return withSelfSizedLevels(plan, flavour);
  },

  target: ({ flavourId }) => ({ flavourId }),
  mayCreateVnfcs: () => true,
  revision: { appliedAs: 'install' },
};

/** A flavour's value replaces the descriptor's default, but not one that a client has changed. */
function propertiesAfter(
  { vnfConfigurableProperties: patch }: Pick<VnfInstance, 'vnfConfigurableProperties'>,
  instance: VnfInstance,
  vnfd: Vnfd,
  flavour: Flavour,
): JsonObject | undefined {
  const current = instance.vnfConfigurableProperties ?? {};
  const untouched = Object.entries(flavour.configurableProperties).filter(([name]) =>
    isDeepStrictEqual(current[name], vnfd.configurableProperties[name]),
  );
  const properties = patched({ ...current, ...Object.fromEntries(untouched) }, patch);
  return properties && withSecretsOf(properties, current);
}

function patched(target: JsonObject | undefined, patch: JsonObject = {}): JsonObject | undefined {
  const result = applyMergePatch(target, patch);
  return Object.keys(result).length > 0 ? result : undefined;
}
