import { Option, type Command } from 'commander';
import type { TlsFiles } from './tls-files.js';

// Help needs this file, so the client itself is elsewhere.

export interface ConnectionOptions extends TlsFiles {
  url?: string;
  /** `--context` is a kubeconfig's. */
  gybeContext?: string;
}

const option = (flags: string, help: string, variable: string) =>
  new Option(flags, help).env(variable).helpGroup('Connection (GYBE_TOKEN holds your token):');

/** Adds the options that say where Gybe is. Its action gets them as `ConnectionOptions`. */
export function withConnectionOptions(command: Command): Command {
  const urlHelp = "api-server's address. By default the context's, or else http://127.0.0.1:9890";
  const contextHelp = 'A Gybe that `gybe login` has saved, instead of the current one';
  return withTlsOptions(
    command
      .addOption(option('--url <url>', urlHelp, 'GYBE_URL'))
      .addOption(option('--gybe-context <name>', contextHelp, 'GYBE_CONTEXT')),
  );
}

export function withTlsOptions(command: Command): Command {
  return command
    .addOption(option('--ca-file <file>', 'The CA of its certificate, as PEM', 'GYBE_CA_FILE'))
    .addOption(option('--cert-file <file>', 'Your client certificate, as PEM', 'GYBE_CERT_FILE'))
    .addOption(option('--key-file <file>', "That certificate's key", 'GYBE_KEY_FILE'));
}
