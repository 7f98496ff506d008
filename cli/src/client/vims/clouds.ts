import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { applyMergePatch, isJsonObject, parseConfigFile, type JsonObject } from '@gybe/sol-models';
import { readText } from '../text-file.js';
import { isFalse, isTrue, textOf } from './config-values.js';
import type { VimLogin } from './registry.js';

// See https://docs.openstack.org/openstacksdk/latest/user/config/configuration.html

type Env = NodeJS.ProcessEnv;
type Fault = (complaint: string) => Error;

/** `secure.yaml` may hold any part of a cloud's entry, and wins. */
export async function readCloud(name: string, env = process.env): Promise<VimLogin> {
  const file = findFile(env, 'clouds', env.OS_CLIENT_CONFIG_FILE);
  if (!file)
    throw new Error(
      `There is no clouds.yaml in ${folders(env).join(', ')}. OS_CLIENT_CONFIG_FILE names another.`,
    );
  const secureFile = findFile(env, 'secure', env.OS_CLIENT_SECURE_FILE);
  const clouds = applyMergePatch(
    await cloudsIn(file),
    secureFile ? await cloudsIn(secureFile) : {},
  );
  const entry = Object.hasOwn(clouds, name) ? clouds[name] : undefined;
  if (!isJsonObject(entry)) {
    throw new Error(
      `${file}: there is no cloud '${name}'. It has: ${Object.keys(clouds).join(', ') || 'none'}.`,
    );
  }
  const fault: Fault = (complaint) => new Error(`${file}: cloud '${name}' ${complaint}`);
  // The `openstack` command takes a login's keys beside `auth` too, and reads `-` as `_`.
  const cloud: JsonObject = Object.fromEntries(
    Object.entries({ ...entry, ...(isJsonObject(entry.auth) && entry.auth) }).map(
      ([key, value]) => [key.replaceAll('-', '_'), value],
    ),
  );
  const server = textOf(cloud.auth_url);
  if (!server) throw fault(`has no auth_url.${cloud.profile ? ' Gybe reads no profile.' : ''}`);
  const url = URL.parse(server);
  if (!url || url.username || url.password)
    throw fault('must have a URL with no user as its auth_url.');

  const { identity, ...login } = loginOf(cloud, fault);
  const region_name = regionOf(cloud, env, fault);
  const pem = async (key: string) => {
    const path = textOf(cloud[key])?.replace(/^~(?=\/)/, homedir());
    return path ? readText(path, `the cloud's ${key}`) : null;
  };
  const client_cert = await pem('cert');
  return {
    type: 'openstack',
    name,
    server,
    identity: { cloud_login: [...identity, region_name].filter(Boolean).join(' ') },
    credentials: {
      ...login,
      region_name,
      interface: textOf(cloud.interface ?? cloud.endpoint_type) ?? null,
      ssl_ca_cert: await pem('cacert'),
      cert_verify: !isTrue(cloud.insecure) && !isFalse(cloud.verify),
      client_cert,
      client_key: (await pem('key')) ?? client_cert,
    },
    inOwnTerms: inCloudTerms,
  };
}

function folders(env: Env): string[] {
  const config = textOf(env.XDG_CONFIG_HOME) ?? join(homedir(), '.config');
  return [process.cwd(), join(config, 'openstack'), '/etc/openstack'];
}

function findFile(env: Env, stem: string, named: string | undefined): string | undefined {
  const candidates = folders(env).flatMap((folder) =>
    ['yaml', 'yml', 'json'].map((ending) => join(folder, `${stem}.${ending}`)),
  );
  return textOf(named) ?? candidates.find((file) => existsSync(file));
}

async function cloudsIn(file: string): Promise<JsonObject> {
  const { clouds } = parseConfigFile(await readText(file, 'the file of clouds'), file);
  return isJsonObject(clouds) ? clouds : {};
}

/** Each key that the login does not use is `null`, which removes what an earlier one has stored. */
function loginOf(cloud: JsonObject, fault: Fault) {
  const text = (...keys: string[]) => keys.map((key) => textOf(cloud[key])).find(Boolean) ?? null;
  const required = (key: string) => {
    const value = text(key);
    if (value === null) throw fault(`has no ${key}. Add it under 'auth', here or in secure.yaml.`);
    return value;
  };
  const type =
    text('auth_type') ??
    (cloud.application_credential_secret ? 'v3applicationcredential' : 'password');
  const isApplication = type === 'v3applicationcredential';
  if (!isApplication && !/^(v3)?password$/.test(type)) {
    throw fault(`has the auth_type ${type}. Gybe needs password or v3applicationcredential.`);
  }
  // An id is exact, and a name without its domain is not.
  const byIdOrName = (id: string, name: string, ids: string[] = [], names: string[] = []) => {
    const found = text(id, ...ids);
    return { [id]: found, [name]: found ? null : text(name, ...names) };
  };
  const domain = (owner: string) =>
    text(`${owner}_domain_id`, `${owner}_domain_name`)
      ? byIdOrName(`${owner}_domain_id`, `${owner}_domain_name`)
      : {
          [`${owner}_domain_id`]: text('domain_id', 'default_domain_id', 'default_domain'),
          [`${owner}_domain_name`]: text('domain_name', 'default_domain_name'),
        };
  const who: JsonObject = {
    ...byIdOrName('user_id', 'username'),
    ...domain('user'),
    ...byIdOrName('project_id', 'project_name', ['tenant_id'], ['tenant_name']),
    ...domain('project'),
    ...(isApplication && byIdOrName('application_credential_id', 'application_credential_name')),
  };
  if (!who.application_credential_id && !who.user_id) required('username');
  if (!isApplication && !who.project_id && !who.project_name) required('project_name');
  const secret = isApplication ? 'application_credential_secret' : 'password';
  return {
    ...who,
    password: null,
    [secret]: required(secret),
    identity: Object.values(who).map(textOf),
  };
}

function regionOf({ region_name, regions }: JsonObject, env: Env, fault: Fault): string | null {
  const listed = Array.isArray(regions) ? regions : [];
  const names = listed.flatMap(
    (region) => textOf(isJsonObject(region) ? region.name : region) ?? [],
  );
  const chosen = textOf(env.OS_REGION_NAME) ?? textOf(region_name);
  if (chosen === undefined && names.length > 1) {
    throw fault(`has several regions. Choose with OS_REGION_NAME: ${names.join(', ')}.`);
  }
  return chosen ?? names[0] ?? null;
}

function inCloudTerms(advice: string): string {
  return advice
    .replaceAll('auth_cred.ssl_ca_cert', "the cloud's cacert")
    .replaceAll('auth_cred.cert_verify', 'verify')
    .replaceAll('auth_cred.region', "the cloud's region_name")
    .replaceAll(/(the VIM's )?\bauth_cred\b(?![./])/g, 'clouds.yaml');
}
