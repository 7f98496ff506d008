// `parseConfigFile` gives every scalar as it is written, so that a password such as `007` survives.

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function isTrue(value: unknown): boolean {
  return /^(true|yes|y|on)$/i.test(textOf(value) ?? '');
}

export function isFalse(value: unknown): boolean {
  return /^(false|no|n|off)$/i.test(textOf(value) ?? '');
}
