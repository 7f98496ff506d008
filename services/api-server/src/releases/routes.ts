import { FLAVOUR_ID, inspectCsar } from '@gybe/csar';
import {
  admit,
  admitAdoption,
  findAdopter,
  refuseIfNamedForAnother,
  requestExamination,
  type Examination,
} from '@gybe/lifecycle';
import { callerOf } from '@gybe/service-kit';
import {
  DISOWNING,
  Fields,
  InstantiateVnfRequest,
  Problem,
  type VimConnectionInfo,
} from '@gybe/sol-models';
import { findVimOrDefault, newId, projectOf, type StoreView } from '@gybe/store';
import { Optional, Type, type Static } from '@sinclair/typebox';
import { ZipFile } from 'yazl';
import type { ApiContext } from '../context.js';
import { command } from '../routing/command.js';
import { route } from '../routing/route.js';
import { checkOwnLogin } from '../vims/commands.js';
import { newVim, Registration } from '../vims/registration.js';
import { lcmUrls } from '../vnflcm/resources.js';
import { createPackage } from '../vnfpkgm/changes.js';
import { acceptOnce } from '../vnfpkgm/onboard.js';
import { withUpload } from '../vnfpkgm/receive.js';

/** The chart goes to a conductor and back in one message, twice encoded. */
const MAX_CHART_BYTES = 3 * 2 ** 20;
const maxBodyBytes = (MAX_CHART_BYTES * 4) / 3 + 2 ** 16;

const AdoptionRequest = Fields({
  releaseName: Type.String(),
  namespace: Type.String({ minLength: 1 }),
  /** Without it, the release is looked for on the default VIM. */
  vimId: Optional(Type.String()),
  /** Without it, the instance is named after the release. */
  vnfInstanceName: Optional(Type.String({ minLength: 1, maxLength: 255 })),
  /** This is the chart's .tgz in base64, for a release whose record lacks its subcharts. */
  chart: Optional(Type.String({ minLength: 1 })),
  observe: Optional(Type.Boolean()),
  vnfConfigurableProperties: InstantiateVnfRequest.properties.vnfConfigurableProperties,
});
type AdoptionRequest = Static<typeof AdoptionRequest>;

/** `vim` stands for a VIM that is not registered yet. */
const AdoptionPreviewRequest = Fields({
  ...AdoptionRequest.properties,
  vim: Optional(Registration),
});

const AdoptionPreview = Fields({
  vnfdId: Type.String(),
  vdus: Type.Array(
    Fields({
      vduId: Type.String(),
      kind: Type.String(),
      name: Type.String(),
      replicas: Optional(Type.Integer()),
    }),
  ),
  notes: Type.Array(Type.String()),
});

const Handover = Fields({ vnfInstanceId: Type.String(), vnfLcmOpOccId: Type.String() });
const STARTED = {
  role: 'operator',
  status: 202,
  headers: { Location: 'The operation' },
  reply: { Handover },
} as const;

export const RELEASE_ROUTES = [
  command(
    'POST /gybe/v1/adoptions',
    {
      summary: 'Take over a running Helm release, as a new instance',
      ...STARTED,
      body: { AdoptionRequest },
      maxBodyBytes,
      transaction: 'admit-adoption',
    },
    async ({ body, view }, context) => {
      const { releaseName, namespace, vnfInstanceName = releaseName, observe } = body;
      const vim = await registeredVim(view, body);
      const examination = await examine(context, view, body, vim);
      const packageId = await storePackage(context, view, examination);
      const params = {
        flavourId: FLAVOUR_ID,
        vimConnectionInfo: { default: { vimType: vim.vimType, vimId: vim.vimId } },
        vnfConfigurableProperties: body.vnfConfigurableProperties,
        additionalParams: {
          namespace,
          helm_release_name: releaseName,
          [observe ? 'helm_observe' : 'helm_adopt']: true,
        },
      };
      const adoption = { vnfInstanceName, packageId, vnfdId: examination.vnfdId, params };
      return async (tx) => started(context, await admitAdoption(tx, adoption));
    },
  ),
  route(
    'POST /gybe/v1/adoptions/preview',
    {
      summary: 'Say what adopting a Helm release would give, and change nothing',
      role: 'operator',
      changesNothing: true,
      body: { AdoptionPreviewRequest },
      maxBodyBytes,
      reply: { AdoptionPreview },
    },
    async ({ body, view, http }, context) => {
      const vim = body.vim
        ? newVim(newId(), body.vim, '').connection
        : await registeredVim(view, body);
      if (body.vim) checkOwnLogin(context, callerOf(http), vim);
      const { confidential, ...preview } = await examine(context, view, body, vim);
      return preview;
    },
  ),
  command(
    'POST /gybe/v1/vnf_instances/{id}/disown',
    { summary: 'Hand a Helm release back, running', ...STARTED, transaction: 'admit' },
    ({ params: { id } }, context) =>
      async (tx) =>
        started(context, await admit(tx, id, DISOWNING)),
  ),
];

function started(
  { base }: ApiContext,
  { id, vnfInstanceId }: { id: string; vnfInstanceId: string },
) {
  return { location: lcmUrls(base).operationUrl(id), body: { vnfInstanceId, vnfLcmOpOccId: id } };
}

async function registeredVim(
  view: StoreView,
  { vimId }: AdoptionRequest,
): Promise<VimConnectionInfo> {
  const vim = await view.read((session) => findVimOrDefault(session, vimId));
  if (vim) return vim.connection;
  if (vimId === undefined) throw new Problem(422, "There is no default VIM, so give 'vimId'.");
  throw new Problem(422, `'vimId' names VIM ${vimId}, which is not registered.`);
}

/** Whatever would refuse the adoption does so here, before a package or an instance is stored. */
async function examine(
  { bus, store, settings }: ApiContext,
  view: StoreView,
  { releaseName, namespace, vnfInstanceName = releaseName, chart, observe }: AdoptionRequest,
  vim: VimConnectionInfo,
): Promise<Examination> {
  if (observe && chart !== undefined) {
    throw new Problem(400, "An observed release needs no 'chart', since Gybe never renders it.");
  }
  if (settings.requireSignedPackages && !observe) {
    throw new Problem(
      422,
      "Only signed packages are accepted, and a release's chart has no signature. It can be observed.",
    );
  }
  const adopter = await view.read(async (session) => {
    const instance = await findAdopter(session, vnfInstanceName);
    await refuseIfNamedForAnother(session, releaseName, instance?.id);
    return instance;
  });
  const asker = { instanceId: adopter?.id ?? newId(), project: projectOf(view), vim };
  const result = await requestExamination(
    { bus, vault: store.vault },
    { ...asker, releaseName, namespace, chart, observes: observe },
  );
  if ('refusal' in result) throw new Problem(result.refusal.status, result.refusal.detail);
  return result;
}

/** Resolves to the package's id. Its `vnfdId` follows from its content, so one that has it will do. */
async function storePackage(context: ApiContext, view: StoreView, { confidential }: Examination) {
  const zip = new ZipFile();
  for (const [path, content] of confidential.files) {
    zip.addBuffer(Buffer.from(content, 'base64'), path);
  }
  zip.end();
  const row = await withUpload(
    context.settings,
    zip.outputStream as AsyncIterable<Buffer>,
    async (upload) =>
      acceptOnce({ ...context, store: view }, upload, await inspectCsar(upload.path), (tx) =>
        createPackage(tx, {}),
      ),
  );
  return row.id;
}
