import { Fields } from '@gybe/sol-models';
import { Optional, Type } from '@sinclair/typebox';
import { route } from '../routing/route.js';

const SignInMethods = Fields({
  openId: Optional(
    Fields({ issuer: Type.String(), clientId: Type.String(), scope: Type.String() }),
  ),
});

export const SIGN_IN = route(
  'GET /gybe/v1/sign_in',
  { summary: 'Tell where people sign in', role: 'anyone', reply: { SignInMethods } },
  (_request, { settings: { jwtIssuer: issuer, oidcClientId: clientId, oidcScopes } }) =>
    issuer && clientId ? { openId: { issuer, clientId, scope: oidcScopes.join(' ') } } : {},
);
