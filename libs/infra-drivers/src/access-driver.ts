import type { JsonObject, MissingRight, VimConnectionInfo } from '@gybe/sol-models';

/** What a driver can tell of a VIM's credentials. Its methods throw as those of `Driver` do. */
export interface AccessDriver {
  /** Changes nothing. Only a cluster has a use for `namespace`. */
  missingRights(
    vim: VimConnectionInfo,
    namespace: string,
    signal: AbortSignal,
  ): Promise<MissingRight[]>;

  /** Resolves to `undefined` if the stored credentials have no end, or none that can be seen. */
  readValidity(vim: VimConnectionInfo, signal: AbortSignal): Promise<Validity | undefined>;

  /**
   * Gets new credentials with the present ones, which stay valid. Resolves to the keys of
   * `accessInfo` that they replace, or to `undefined` if the VIM is not set up for that.
   */
  renew?(vim: VimConnectionInfo, signal: AbortSignal): Promise<JsonObject | undefined>;
}

/** Both are epoch milliseconds. */
export interface Validity {
  from?: number;
  until: number;
}
