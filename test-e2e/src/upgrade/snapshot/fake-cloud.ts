import { randomUUID } from 'node:crypto';
import { startPeer, type PeerReply, type PeerRequest } from '@gybe/test-kit';
import { parse } from 'yaml';

const SERVICES = ['orchestration', 'compute', 'image', 'network', 'volumev3'];
const ZONES = ['az1', 'az2', 'az3'];
const SERVER = 'OS::Nova::Server';
const PORT = 'OS::Neutron::Port';
const NOT_FOUND = { status: 404 };

interface Template {
  resources: Record<string, { type: string }>;
}

interface StackRequest {
  stack_name?: string;
  template: Template;
  files: Record<string, string>;
  parameters: object;
  tags: string;
}

interface Stack extends Omit<StackRequest, 'tags'> {
  id: string;
  stack_name: string;
  stack_status: string;
  stack_status_reason: string;
  tags: string[];
}

interface Resource {
  id: string;
  /** The name of the top-level stack. */
  root: string;
  /** The name of the stack that holds it. */
  stack: string;
  name: string;
  type: string;
  /** A server that Nova has deleted, and Heat still lists. */
  isDeleted?: boolean;
  isUnhealthy?: boolean;
}

export interface CloudState {
  stacks: Stack[];
  resources: Resource[];
  images: { id: string; status: string; tags: string[] }[];
}

/**
 * The little of Keystone, Heat, Nova, Neutron and Glance that the voice-core example needs, with a
 * state that can be saved. It makes the resources that a template names and checks nothing else.
 */
export class FakeCloud {
  /** How the next requests to create or update a stack end. */
  outcome: 'COMPLETE' | 'FAILED' | 'IN_PROGRESS' = 'COMPLETE';
  /** What Heat says of a stack that fails. */
  reason = 'BadRequest: The flavor is disabled.';

  constructor(readonly state: CloudState = { stacks: [], resources: [], images: [] }) {}

  listen() {
    // Gybe believes a 404 only if this header shows that it comes from OpenStack.
    const headers = { 'X-Openstack-Request-Id': 'req-1' };
    return startPeer((request) => ({ headers, ...this.#answer(request) }));
  }

  /** Completes the stacks that are in progress. */
  finishStacks(): void {
    for (const stack of this.state.stacks) {
      stack.stack_status = stack.stack_status.replace('IN_PROGRESS', 'COMPLETE');
    }
  }

  serversOf(instanceId: string): string[] {
    return this.#live(SERVER).flatMap(({ root, id }) => (root === `vnf-${instanceId}` ? id : []));
  }

  #live(type: string): Resource[] {
    return this.state.resources.filter((each) => each.type === type && !each.isDeleted);
  }

  #answer({ method, path, headers, body }: PeerRequest): PeerReply {
    const { origin, pathname, searchParams } = new URL(path, `http://${String(headers.host)}`);
    const [, service, collection, ...rest] = pathname.replace(/\/v2(?:\.0)?\b/, '').split('/');
    if (service === 'v3') return logIn(origin);
    switch (collection) {
      case 'stacks':
        return this.#heat(method, rest, body);
      case 'servers':
        return this.#nova(method, rest[0]);
      case 'images':
        return this.#glance(method, rest[0], searchParams.get('tag'), body);
      case 'ports': {
        if (rest[0]) return ok({ port: { id: rest[0], device_id: 'attached' } });
        const ports = this.#live(PORT).filter(({ id }) => searchParams.has('id', id));
        const addresses = { mac_address: 'fa:16:3e:00:00:01', fixed_ips: [] };
        return ok({ ports: ports.map(({ id }) => ({ id, ...addresses })) });
      }
      case 'os-availability-zone': {
        const zones = ZONES.map((zoneName) => ({ zoneName, zoneState: { available: true } }));
        return ok({ availabilityZoneInfo: zones });
      }
      default:
        // The model's collectors do without whatever a user may not list.
        return { status: 403 };
    }
  }

  #heat(method: string, [name, , part, resourceName]: string[], body: string): PeerReply {
    const { state } = this;
    if (method === 'POST') return this.#apply('CREATE', JSON.parse(body) as StackRequest);
    if (!name) return ok({ stacks: state.stacks });
    if (resourceName) {
      const marked = state.resources.find((it) => it.stack === name && it.name === resourceName);
      if (marked) marked.isUnhealthy = true;
      return marked ? ok({}) : NOT_FOUND;
    }
    const stack = state.stacks.find(({ stack_name }) => stack_name === name);
    if (!stack) return part === 'template' ? this.#nestedTemplate(name) : NOT_FOUND;
    const own = state.resources.filter(({ root }) => root === name);
    if (part === 'resources') return ok({ resources: own.map(showResource) });
    if (part === 'environment') return ok({ parameters: stack.parameters });
    if (part === 'template' || part === 'files') return ok(stack[part]);
    if (part === 'preview') return ok({});
    if (method === 'DELETE') {
      state.stacks = state.stacks.filter((each) => each !== stack);
      state.resources = state.resources.filter(({ root }) => root !== name);
      return { status: 204 };
    }
    const request = JSON.parse(body) as StackRequest;
    const files = { ...(method === 'PATCH' && stack.files), ...request.files };
    return this.#apply('UPDATE', { ...request, stack_name: name, files }, stack);
  }

  #nestedTemplate(name: string): PeerReply {
    const { resources, stacks } = this.state;
    const parent = resources.find((each) => `${each.stack}-${each.name}` === name);
    const text = stacks.find(({ stack_name }) => stack_name === parent?.root)?.files[
      parent?.type ?? ''
    ];
    return text ? ok(parse(text) as Template) : NOT_FOUND;
  }

  #apply(action: string, request: StackRequest, old?: Stack): PeerReply {
    const { state, outcome } = this;
    const { stack_name: root = '', template, files, parameters } = request;
    const stack: Stack = {
      id: old?.id ?? randomUUID(),
      stack_name: root,
      stack_status: `${action}_${outcome}`,
      stack_status_reason: outcome === 'FAILED' ? this.reason : '',
      tags: request.tags.split(','),
      template,
      files,
      parameters,
    };
    state.stacks = [...state.stacks.filter((each) => each !== old), stack];
    if (outcome === 'FAILED') return ok({ stack });

    const build = (holder: string, { resources }: Template): Resource[] =>
      Object.entries(resources).flatMap(([name, { type }]) => {
        const kept = state.resources.find((it) => it.stack === holder && it.name === name);
        const fresh = { id: randomUUID(), root, stack: holder, name, type };
        const nested = files[type]
          ? build(`${holder}-${name}`, parse(files[type]) as Template)
          : [];
        return [kept && !kept.isUnhealthy ? kept : fresh, ...nested];
      });
    state.resources = [
      ...state.resources.filter((it) => it.root !== root),
      ...build(root, template),
    ];
    return ok({ stack });
  }

  #nova(method: string, id: string | undefined): PeerReply {
    if (id === 'detail') return ok({ servers: this.#live(SERVER).map(showServer) });
    const server = this.#live(SERVER).find((each) => each.id === id);
    if (!server) return NOT_FOUND;
    if (method === 'DELETE') server.isDeleted = true;
    return ok({ server: showServer(server) });
  }

  #glance(method: string, id: string | undefined, tag: string | null, body: string): PeerReply {
    const { state } = this;
    if (method === 'POST') {
      const { id: chosen, tags } = JSON.parse(body) as CloudState['images'][number];
      state.images.push({ id: chosen, tags, status: 'queued' });
      return ok({});
    }
    if (!id) return ok({ images: state.images.filter(({ tags }) => !tag || tags.includes(tag)) });
    const image = state.images.find((each) => each.id === id);
    if (!image) return NOT_FOUND;
    if (method === 'PUT') image.status = 'active';
    if (method === 'DELETE') state.images = state.images.filter((each) => each !== image);
    return ok(image);
  }
}

const ok = (body: object): PeerReply => ({ status: 200, body });

function logIn(origin: string): PeerReply {
  const catalog = SERVICES.map((type) => ({
    type,
    endpoints: [{ interface: 'public', region_id: 'one', url: `${origin}/${type}` }],
  }));
  const lifetime = { issued_at: new Date(0), expires_at: new Date(3_600_000) };
  const token = { ...lifetime, project: { id: 'nfv' }, catalog };
  return { status: 201, headers: { 'X-Subject-Token': 'token' }, body: { token } };
}

function showResource({ id, stack, name, type, isUnhealthy }: Resource) {
  const link = (rel: string, to: string) => ({ rel, href: `http://heat.invalid/stacks/${to}/id` });
  return {
    resource_name: name,
    resource_type: type,
    resource_status: isUnhealthy ? 'CHECK_FAILED' : 'CREATE_COMPLETE',
    physical_resource_id: id,
    creation_time: '2026-01-01T00:00:00Z',
    links: [link('stack', stack), link('nested', `${stack}-${name}`)],
  };
}

function showServer({ id, name }: Resource) {
  const updated = '2026-01-01T00:00:00Z';
  return { id, name, updated, status: 'ACTIVE', 'OS-EXT-STS:vm_state': 'active' };
}
