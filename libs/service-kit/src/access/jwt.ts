import { isJsonObject, messageOf, Problem } from '@gybe/sol-models';
import { decodeJwt, errors, type JWTPayload } from 'jose';
import type { Logger } from '../logger.js';
import type { Settings } from '../settings/schema.js';
import { isName, type Identity, type Verifier } from './authenticator.js';
import { IssuerKeys, KeysUnavailable } from './issuer-keys.js';
import { highestRole } from './caller.js';

const CLOCK_TOLERANCE_SECONDS = 30;

/** The errors that are the token's fault. Any other is about the key set. */
const TOKEN_FAULTS = [
  errors.JOSEAlgNotAllowed,
  errors.JOSENotSupported,
  errors.JWKSNoMatchingKey,
  errors.JWSInvalid,
  errors.JWSSignatureVerificationFailed,
  errors.JWTInvalid,
];

/** Keystone's own JWTs name no issuer. */
export function namesAnIssuer(token: string): boolean {
  try {
    return decodeJwt(token).iss !== undefined;
  } catch {
    return false;
  }
}

export function jwtVerifier(settings: Settings, logger: Logger): Verifier | undefined {
  const { jwtIssuer: issuer, jwtAudience, oidcClientId, jwksUrl } = settings;
  const audience = [jwtAudience ?? [], oidcClientId ?? []].flat();
  if (!issuer && audience.length === 0 && !jwksUrl) return undefined;
  if (!issuer || audience.length === 0) {
    throw new Error('To accept JWTs, set jwtIssuer, and jwtAudience or oidcClientId.');
  }
  if ((oidcClientId ?? !jwksUrl) && !/^https?:$/.test(URL.parse(issuer)?.protocol ?? '')) {
    throw new Error(
      'jwtIssuer must be the URL of an OpenID provider, unless only jwksUrl is used.',
    );
  }
  const keys = new IssuerKeys(jwksUrl ? { jwksUrl } : { issuer }, logger);
  const terms = {
    issuer,
    audience,
    requiredClaims: ['exp'],
    clockTolerance: CLOCK_TOLERANCE_SECONDS,
  };

  return async (token) => {
    const payload = await keys.verify(token, terms).catch((error: unknown) => {
      throw explain(error, logger);
    });
    return identityOf(payload, settings);
  };
}

function explain(error: unknown, logger: Logger): Problem {
  if (error instanceof errors.JWTExpired) return new Problem(401, 'The token has expired.');
  if (error instanceof errors.JWTClaimValidationFailed) {
    return new Problem(401, `The token's '${error.claim}' claim is missing or not accepted.`);
  }
  if (TOKEN_FAULTS.some((fault) => error instanceof fault)) {
    return new Problem(401, "The token is not signed with one of the issuer's keys.");
  }
  if (!(error instanceof KeysUnavailable)) {
    logger.warn("The issuer's keys could not be used", { reason: messageOf(error) });
  }
  return new Problem(503, "The token cannot be checked: the issuer's keys are unavailable.");
}

function identityOf(claims: JWTPayload, settings: Settings): Identity {
  const { jwtRolesClaim, jwtProjectClaim, jwtDefaultProject, roleNames, adminProject } = settings;
  const listed = claimAt(claims, jwtRolesClaim);
  // OAuth2's `scope` is a list in a string.
  const names = typeof listed === 'string' ? listed.split(' ') : listed;
  const role = Array.isArray(names) && highestRole(names, roleNames);
  if (!role)
    throw new Problem(403, `The token's '${jwtRolesClaim}' claim has none of the roleNames.`);

  const project = claimAt(claims, jwtProjectClaim) ?? jwtDefaultProject;
  if (!isName(project))
    throw new Problem(403, `The token's '${jwtProjectClaim}' claim names no project.`);
  const name = [claims.preferred_username, claims.sub, claims.client_id].find(isName);
  if (!name) throw new Problem(403, "The token has no 'sub' claim to say whose it is.");

  const thumbprint = isJsonObject(claims.cnf) ? claims.cnf['x5t#S256'] : undefined;
  return {
    name,
    project,
    role,
    isInAdminProject: project === adminProject,
    expiresAt: ((claims.exp ?? 0) + CLOCK_TOLERANCE_SECONDS) * 1000,
    thumbprint: isName(thumbprint) ? thumbprint : undefined,
  };
}

/** A claim's own name may have dots, as one that is a URL does. */
function claimAt(claims: JWTPayload, path: string): unknown {
  const descend = (value: unknown, key: string) => (isJsonObject(value) ? value[key] : undefined);
  return claims[path] ?? path.split('.').reduce(descend, claims);
}
