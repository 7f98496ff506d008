import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import {
  decodeText,
  describeSchemaError,
  isJsonObject,
  nearMiss,
  parseSettingsFile,
  QUICK_TO_COMPILE,
  type JsonObject,
} from '@gybe/sol-models';
import { Ajv } from 'ajv';
import { flagOf, SETTING_NAMES, Settings, variableOf, type SettingName } from './schema.js';

const TRUE = /^(true|yes|on|1)$/i;
const FALSE = /^(false|no|off|0)$/i;

export interface SettingSources {
  flags?: Partial<Record<SettingName, unknown>>;
  env?: NodeJS.ProcessEnv;
  /** Path of a YAML file. */
  file?: string;
}

/**
 * A flag wins over a variable, then the file, then the default. An error names the source, and
 * never the value.
 */
export function loadSettings({ flags = {}, env = {}, file }: SettingSources): Settings {
  refuseMisspeltVariables(env);
  const values = file === undefined ? {} : readSettingsFile(file);
  const origins = new Map<string, string>();
  for (const name of SETTING_NAMES) {
    const value = flags[name] ?? variableIn(env, name);
    if (value === undefined) continue;
    const origin = flags[name] === undefined ? variableOf(name) : flagOf(name);
    values[name] = typeof value === 'string' ? parseText(name, value, origin) : value;
    origins.set(name, origin);
  }
  for (const name of SETTING_NAMES) {
    const value = values[name];
    if (typeof value === 'string') values[name] = normalize(name, value);
  }

  const ajv = new Ajv({ coerceTypes: true, useDefaults: true, ...QUICK_TO_COMPILE });
  const validate = ajv.compile<Settings>(Settings);
  if (validate(values)) return values;
  const error = validate.errors?.[0];
  const origin = origins.get(error?.instancePath.split('/')[1] ?? '') ?? file;
  throw new Error(`${origin ?? 'Settings'}: ${describeSchemaError(error, 'the file')}`);
}

/** Accepts YAML 1.1's spellings of a boolean, and expands a leading `~` in a path. */
function normalize(name: SettingName, text: string): unknown {
  if (Settings.properties[name].type === 'boolean') {
    return TRUE.test(text) || (FALSE.test(text) ? false : text);
  }
  return /(Dir|File|Program)$/.test(name) ? text.replace(/^~(?=\/|$)/, () => homedir()) : text;
}

/** In a flag or a variable, a map is YAML and a list is separated by commas. */
function parseText(name: SettingName, text: string, origin: string): unknown {
  const type: unknown = Settings.properties[name].type;
  if (type === 'array') return text.split(',').flatMap((item) => item.trim() || []);
  return type === 'object' ? parseSettingsFile(text, origin) : text;
}

/** All scalars are read as text. An error names the line, and never quotes it. */
export function readYamlFile(file: string): unknown {
  return parseSettingsFile(decodeText(readFileSync(file), file), file) ?? {};
}

function readSettingsFile(file: string): JsonObject {
  const values = readYamlFile(file);
  if (!isJsonObject(values)) throw new Error(`${file}: expected a map of settings.`);
  // A key with nothing after it is unset. Coercion would turn it into 0 or false.
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
}

const PREFIX = 'GYBE_';
const SETTING_VARIABLES = SETTING_NAMES.map(variableOf);

/** These are not settings, but the command line, Compose and the tests read them. */
const OTHER_VARIABLES = /^GYBE_(CONFIG|CONTEXT|URL|TOKEN|(CA|CERT|KEY)_FILE|IMAGE|TEST_\w+)$/;

// The kubelet gives a Pod these for each Service in its namespace, such as `gybe-conductor`. See
// https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/envvars/envvars.go.
const SERVICE_VARIABLE =
  /_(SERVICE_(HOST|PORT(_\w+)?)|PORT_\d+_(TCP|UDP|SCTP)(_(PROTO|PORT|ADDR))?)$/;
const SERVICE_ADDRESS = /^(tcp|udp|sctp):\/\//;

/** Returns a setting's variable, unless it is empty or the kubelet has set it for a Service. */
function variableIn(env: NodeJS.ProcessEnv, name: SettingName): string | undefined {
  const variable = variableOf(name);
  // A value that comes from a file, as a Kubernetes Secret's often does, ends with a newline.
  const value = env[variable]?.replace(/[\r\n]+$/, '');
  // Compose and systemd pass a variable that was left unset as an empty one.
  return !value || isFromKubelet(variable, value) ? undefined : value;
}

/** Returns the names of the variables that look like Gybe's, and that nothing reads. */
export function unknownVariables(env: NodeJS.ProcessEnv): string[] {
  return Object.entries(env).flatMap(([variable, value]) => {
    const isKnown = SETTING_VARIABLES.includes(variable) || OTHER_VARIABLES.test(variable);
    const isUnknown = value && !isKnown && !isFromKubelet(variable, value);
    return isUnknown && variable.toUpperCase().startsWith(PREFIX) ? variable : [];
  });
}

/**
 * Throws for an unknown variable that is close to a known one, as Gybe would otherwise run without
 * a setting that was meant. Any other may be a later release's, or the operator's own.
 */
function refuseMisspeltVariables(env: NodeJS.ProcessEnv): void {
  for (const variable of unknownVariables(env)) {
    const meant = variableMeantBy(variable);
    if (meant) throw new Error(`${variable} is not a setting. Did you mean ${meant}?`);
  }
}

function variableMeantBy(variable: string): string | undefined {
  const bare = (name: string) => name.slice(PREFIX.length);
  const known = [...SETTING_VARIABLES, 'GYBE_CONFIG'].map(bare);
  const written = bare(variable);
  // Many images take a secret's path in NAME_FILE, and Gybe does not.
  const meant = nearMiss(written, known) ?? nearMiss(written.replace(/_FILE$/, ''), known);
  return meant && PREFIX + meant;
}

function isFromKubelet(variable: string, value: string): boolean {
  return (
    SERVICE_VARIABLE.test(variable) || (variable.endsWith('_PORT') && SERVICE_ADDRESS.test(value))
  );
}
