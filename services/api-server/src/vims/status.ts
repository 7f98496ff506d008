import { requestVimCheck } from '@gybe/lifecycle';
import { Fields, Time } from '@gybe/sol-models';
import { findConnectionTo } from '@gybe/store';
import { Optional, Type } from '@sinclair/typebox';
import { route } from '../routing/route.js';
import { unknownVim } from './commands.js';

const VimStatus = Fields({
  /** A conductor has just logged in. */
  answers: Type.Boolean(),
  /** Why it could not. */
  detail: Optional(Type.String()),
  checkedAt: Time,
});

export const VIM_STATUS_ROUTE = route(
  'GET /gybe/v1/vims/{id}/status',
  { summary: 'Try to log in to a VIM now', role: 'reader', reply: { VimStatus } },
  async ({ params: { id }, view }, { bus, store }) => {
    const connection = await view.read((session) => findConnectionTo(session, id));
    if (!connection) throw unknownVim(id);
    const result = await requestVimCheck({ bus, vault: store.vault }, connection);
    const detail = 'refusal' in result ? result.refusal : undefined;
    const now = await view.read((session) => session.now());
    return { answers: detail === undefined, detail, checkedAt: new Date(now).toISOString() };
  },
);
