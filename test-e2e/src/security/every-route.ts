import { replyChecker, type OpenApiDocument } from '@gybe/test-kit';
import { MANIFEST } from '../testing/cnf.js';
import type { Nfvo } from '../testing/nfvo.js';
import { FM, PM, type Estate } from './estate.js';

/** A well-formed request to one route, on an estate's resources. */
export interface Call {
  /** As in `GET /v1.0/vims/{id}`. */
  route: string;
  method: string;
  path: string;
  /** Throws if a success is not as the OpenAPI document describes it. */
  checkReply: ReturnType<typeof replyChecker>;
}

/** Which resource an `{id}` is, by what comes before it. */
const OWNERS: [RegExp, keyof Estate][] = [
  [/\/vims\/$/, 'vim'],
  [/^\/vnflcm\/v1\/subscriptions\/$/, 'v1Subscription'],
  [/^\/vnflcm\/v2\/subscriptions\/$/, 'lcmSubscription'],
  [/^\/vnffm\/v1\/subscriptions\/$/, 'fmSubscription'],
  [/\/vnf_packages\/$/, 'vnfPackage'],
  [/instances\/$/, 'instance'],
  [/\/(vnf_lcm_op_occs|operations)\/$/, 'operation'],
  [/\/pm_jobs\/$/, 'pmJob'],
  [/\/reports\/$/, 'report'],
  [/\/thresholds\/$/, 'threshold'],
  [/\/rollouts\/$/, 'rollout'],
  [/\/vnf_snapshots\/$/, 'snapshot'],
  [/\/alerts\/$/, 'alert'],
  [/\/alarms\/$/, 'alarm'],
  [/\/model\/$/, 'vim'],
];

/** Each passes its schema, so that a refusal is for another reason. */
const BODIES: [RegExp, object][] = [
  [/instantiate$/, { flavourId: 'default' }],
  [/scale$/, { type: 'SCALE_OUT', aspectId: 'web' }],
  [/scale_to_level$/, { scaleInfo: [{ aspectId: 'web', scaleLevel: 1 }] }],
  [/terminate$/, { terminationType: 'FORCEFUL' }],
  [/operate$/, { changeStateTo: 'STOPPED' }],
  [/change_flavour$/, { newFlavourId: 'other' }],
  [/revert_to_snapshot$/, { vnfSnapshotInfoId: 'other' }],
  [/change_vnfpkg$/, { vnfdId: 'other' }],
  [
    /change_ext_conn$/,
    {
      extVirtualLinks: [
        { id: 'a', resourceId: 'b', extCps: [{ cpdId: 'c', cpConfig: { d: {} } }] },
      ],
    },
  ],
  [/maintenance_windows$/, { windows: [] }],
  [/cancel$/, { cancelMode: 'GRACEFUL' }],
  [/compare$/, { values: {} }],
  [/labels$/, { labels: { tier: 'edge' } }],
  [/_selected$/, { selector: 'tier=none' }],
  [/preview$/, { operation: 'heal' }],
  [/upload_from_uri$/, { addressInformation: 'http://127.0.0.1:1/package.zip' }],
  [/^PUT .*package_content$|^POST \/gybe\/v1\/vnf_packages$/, new Uint8Array(100)],
  [/^PATCH .*vnf_packages/, { operationalState: 'DISABLED' }],
  [/^PATCH .*vnf_instances/, { vnfInstanceName: 'taken' }],
  [/^PATCH .*alarms/, { ackState: 'ACKNOWLEDGED' }],
  [/^PATCH \/vnfpm/, { authentication: null }],
  [/^PUT .*vims/, { vim: { name: 'taken' } }],
];

/** From the OpenAPI document, which another test holds to the router. So no new route is missed. */
export async function everyRoute(nfvo: Nfvo, estate: Estate): Promise<Call[]> {
  const document = await nfvo.get<OpenApiDocument>('/gybe/v1/openapi.json');
  const checkReply = replyChecker(document);
  return Object.entries(document.paths).flatMap(([template, methods]) =>
    Object.keys(methods).map((name) => {
      const method = name.toUpperCase();
      return { route: `${method} ${template}`, method, path: fill(template, estate), checkReply };
    }),
  );
}

function fill(template: string, estate: Estate): string {
  return template.replace(/\{\w+}/g, (parameter, offset: number) => {
    if (parameter === '{path}') return MANIFEST;
    if (parameter === '{revision}' || parameter === '{to}') return '1';
    if (parameter === '{collector}') return 'kubernetes';
    const [, kind] = OWNERS.find(([before]) => before.test(template.slice(0, offset))) ?? [];
    if (!kind) throw new Error(`The estate has nothing for ${template}`);
    return estate[kind];
  });
}

/** Resolves to the status, and to the headers and body as one text. */
export async function call(
  apiUrl: string,
  token: string | undefined,
  { route, method, path, checkReply }: Call,
) {
  const body = method === 'GET' ? undefined : (BODIES.find(([to]) => to.test(route))?.[1] ?? {});
  const isZip = body instanceof Uint8Array;
  const reply = await fetch(apiUrl + path, {
    method,
    headers: {
      ...versionFor(path),
      'Content-Type': `application/${isZip ? 'zip' : 'json'}`,
      Accept: '*/*',
      ...(token && { Authorization: `Bearer ${token}` }),
    },
    body: isZip ? body : JSON.stringify(body),
  });
  const { status, headers } = reply;
  const text = await reply.text();
  checkReply({ method, url: new URL(path, apiUrl), status, text });
  return { status, text: JSON.stringify([...headers]) + text };
}

function versionFor(path: string): Record<string, string> {
  if (path.startsWith('/vnffm')) return FM;
  if (path.startsWith('/vnfpm')) return PM;
  return path.startsWith('/vnflcm/v2') ? { Version: '2.0.0' } : {};
}
