import { requestAccess } from '@gybe/lifecycle';
import { Problem, VimAccess } from '@gybe/sol-models';
import { findVim } from '@gybe/store';
import { text } from '../routing/query.js';
import { route } from '../routing/route.js';
import { known } from './commands.js';
import { inRegistryTerms } from './credentials.js';

export const ACCESS_ROUTE = route(
  'GET /gybe/v1/vims/{id}/access',
  {
    summary: 'Log in to a VIM, and tell which rights are missing and when its credentials end',
    role: 'reader',
    query: { namespace: text('Where to look for rights on a cluster. The default is `default`') },
    reply: { VimAccess },
  },
  async ({ params: { id }, query: { namespace = 'default' }, view }, { bus, store }) => {
    const { connection: vim } = known(id, await view.read((session) => findVim(session, id)));
    const result = await requestAccess({ bus, vault: store.vault }, { vim, namespace });
    if (!('refusal' in result)) return result;
    throw new Problem(422, `The VIM cannot be used: ${inRegistryTerms(result.refusal.detail)}`);
  },
);
