/** What stands in place of a secret, wherever one is hidden. */
export const MASK = '***';

/**
 * A password may reach a Secret only as its hash, and a Heat stack has no Secrets, so the name of a
 * value counts too. Charts use `existingSecret` for the name of a Secret.
 */
export const SECRET_NAME =
  /^(?!existing).*(pass(word|wd|phrase)?|secret|token|(private|secret|api|access)[_-]?key)$/i;
