import { rulesFor, type PlanContext } from '@gybe/lifecycle';
import {
  additionalParamsOf,
  checkEndpointUrl,
  isJsonObject,
  MAX_COORDINATION_SECONDS,
  packagePath,
  Problem,
  StockScriptParams,
  validator,
  VIM_KINDS,
  type Effect,
  type LcmRequest,
  type PlannedStep,
} from '@gybe/sol-models';
import type { Phase } from '@gybe/store';
import { withAsksAfter } from './graph.js';
import { coordinationStep, type CoordinationStep } from './step.js';

// In a change of package on OpenStack, Tacker runs a script of the package after it has moved each
// VNFC. Its stock script makes one coordination request, which Gybe makes in its place.

const SIDES = {
  do: { script: 'lcm-operation-coordinate-new-vnf', params: 'new_vnfc_param' },
  undo: { script: 'lcm-operation-coordinate-old-vnf', params: 'old_vnfc_param' },
} as const;

const TACKER_TIMEOUT_SECONDS = 3600;

/** All that Tacker's samples define or call. A script that calls anything else does more than they. */
const STOCK_CALLS = new Set([
  ...['CoordScript', 'FailScript', '__init__', 'run', 'main', 'get', 'Exception', 'str'],
  ...['pickle.load', 'config.init', 'coord_client.create_coordination', 'os.path.exists'],
  ...['os._exit', 'sys.stderr.write', 'sys.stderr.flush'],
]);
const COMMENT_OR_TEXT = /#.*|"""[^]*?"""|"[^"\n]*"|'[^'\n]*'/g;
const CALL = /([\w.]+) *\(/g;
/** The stock script takes the request's `inputParams` as they are, and changes nothing else. */
const OWN_FIELD = /coord_req\[(?!.coordinationActionName.\]|.inputParams.\] *= *input_params\s)/;
const ACTION_NAME = /^\s*coord_req\[['"]coordinationActionName['"]\]\s*=[\s(]*['"]([^'"\n]+)['"]/m;
const EMPTY_SAMPLE =
  /class Sample\w+CoordinateVNFScript\b[^]*def coordinate_vnf\(self\):\s+pass\s+def /;

/**
 * Tells what a script asks for: `{}` for one of Tacker's samples that does nothing, and `undefined`
 * for one that is none of Tacker's. With `isOptional`, it runs without an endpoint too.
 */
export function recogniseScript(
  text: string,
): { action?: string; isOptional?: boolean } | undefined {
  const code = text.replace(COMMENT_OR_TEXT, '');
  if (EMPTY_SAMPLE.test(code)) return {};
  const calls = [...code.matchAll(CALL)].map(([, name = '']) =>
    name.replace(/^(?:script|self\.vnfc_param)\./, ''),
  );
  if (!calls.every((name) => STOCK_CALLS.has(name))) return undefined;
  if (!calls.includes('CoordScript')) return calls.includes('FailScript') ? {} : undefined;
  if (OWN_FIELD.test(text)) return undefined;
  const [, action] = ACTION_NAME.exec(text) ?? [];
  // The script of Tacker's tests asks only if a file exists on Tacker's host.
  return action === undefined ? undefined : { action, isOptional: calls.includes('FailScript') };
}

interface Context {
  request: LcmRequest;
  planning: PlanContext;
  notes: Set<string>;
}

/** Refuses now, while nothing has changed, if the script of the rollback could not be followed. */
export async function withStockScript(
  steps: PlannedStep[],
  context: Context,
  phase: Phase,
  effectsOf = ({ effects }: PlannedStep): Effect[] | undefined => effects,
): Promise<PlannedStep[]> {
  const { request, planning } = context;
  if (request.operation !== 'CHANGE_VNFPKG' || steps.length === 0) return steps;
  // Tacker ignores these parameters on Kubernetes.
  if (VIM_KINDS.get(planning.connect().context.vim.vimType)?.vnfc === 'pod') return steps;
  if (phase === 'do') await readAsks({ ...context, notes: new Set() }, 'undo');
  const asks = await readAsks(context, phase);
  if (asks.size === 0) return steps;

  const vnfcs = planning.before.instance.instantiatedVnfInfo?.vnfcResourceInfo ?? [];
  const vduIds = new Map(vnfcs.map((vnfc) => [vnfc.computeResource.resourceId, vnfc.vduId]));
  return withAsksAfter(steps, (step) => {
    const moved = (effectsOf(step) ?? []).filter(({ action }) => action === 'restart');
    return [...new Set(moved.flatMap(({ name }) => vduIds.get(name) ?? []))].flatMap((vduId) => {
      const ask = asks.get(vduId);
      const id = `coordinate:${step.id}:${vduId}`;
      return ask ? coordinationStep(id, ask, `, after moving a part of ${vduId}`) : [];
    });
  });
}

/** What the script would ask for each VDU of `vdu_params`. */
async function readAsks({ request, planning, notes }: Context, phase: Phase) {
  const side = SIDES[phase];
  const { [side.script]: reference, vdu_params: vduParams = [] } = additionalParamsOf(request);
  const asks = new Map<string, CoordinationStep>();
  if (!reference) return asks;
  const { vnfdId } = {
    ...planning.before.instance,
    ...(phase === 'do' && rulesFor(request).target()),
  };
  const { files } = await planning.openPackage(vnfdId);
  const path = typeof reference === 'string' ? packagePath(reference) : '';
  const refuse = (fault: string) =>
    new Problem(422, `additionalParams.${side.script} names ${path || 'no file'}, which ${fault}.`);
  if (!files.paths.has(path)) throw refuse('is not in the package');
  const script = recogniseScript(await files.readText(path));
  // Ignoring a script that waits for a VNFC to serve again could cause an outage.
  if (!script) throw refuse("is not Tacker's stock script. Leave it out to roll without it");
  const { action, isOptional } = script;
  const instead = action ? `Gybe asks for ${action} in its place` : 'It would do nothing';
  notes.add(`${path} is Tacker's stock script, and is not run. ${instead}.`);
  if (action === undefined) return asks;

  for (const [index, vdu] of [vduParams].flat().filter(isJsonObject).entries()) {
    const field = `additionalParams/vdu_params/${index}/${side.params}`;
    const read = validator(StockScriptParams, `'${field}'`);
    const { endpoint: url, authentication, inputParams, timeout } = read(vdu[side.params] ?? {});
    if (url === undefined && isOptional) continue;
    if (url === undefined) throw new Problem(400, `'${field}' must have an 'endpoint'.`);
    checkEndpointUrl(`${field}/endpoint`, url);
    const seconds = Number(timeout) >= 1 ? Number(timeout) : TACKER_TIMEOUT_SECONDS;
    asks.set(String(vdu.vdu_id), {
      action,
      endpointType: 'MGMT',
      endpoint: { url, authentication },
      inputParams,
      timeoutSeconds: Math.min(seconds, MAX_COORDINATION_SECONDS),
    });
  }
  return asks;
}
