import { redact, VimFailure, type StepContext } from '@gybe/infra-drivers';
import { findEndpoint, VnfClient, type PlanContext } from '@gybe/lifecycle';
import { CallFailure, retryAfterMs, type OutgoingHttp } from '@gybe/service-kit';
import { endpointOf, secretsAmong } from '@gybe/sol-models';
import type { StepRow } from '@gybe/store';
import { observeVnfcs } from '../planning/plan.js';
import type { Result } from '../runner/attempt.js';
import type { Job } from '../runner/job.js';
import { NO_ADDRESS, type ConfigurationStep } from './plan-configuration.js';

export const VNFCONFIG = { path: '/vnfconfig/v1', version: '1.3.0' };
/** An automatic operation holds its instance, whose next heal may be what the function lacks. */
const AUTOMATIC_WAIT_MS = 120_000;

interface Sending extends Pick<StepContext, 'signal' | 'write'> {
  http: OutgoingHttp;
  job: Job;
  planning: PlanContext;
}

/** Makes SOL002's "Set Configuration" call. Its patch is absolute, so it may be sent twice. */
export async function sendConfiguration(
  { startedAt }: StepRow,
  { patch, declared, outcome }: ConfigurationStep,
  { http, job, planning, signal, write }: Sending,
): Promise<Result> {
  // The steps before may have given the function its address, or another.
  const isGiven = !job.vim || endpointOf(outcome.instance, 'VNF').url !== undefined;
  const { instance } = isGiven ? outcome : await observeVnfcs(outcome, planning);
  const endpoint = findEndpoint(instance, 'VNF', declared);
  if (!endpoint) return { type: 'done', notes: [`No property was sent, as ${NO_ADDRESS}.`] };

  const client = new VnfClient(http, endpoint, VNFCONFIG);
  try {
    const reply = await write(() =>
      client.send({
        method: 'PATCH',
        path: '/configuration',
        headers: { 'Content-Type': 'application/merge-patch+json' },
        body: { vnfConfigurationData: { vnfSpecificData: patch } },
        signal,
      }),
    );
    if (reply.status === 200 || reply.status === 204) return { type: 'done' };
    throw CallFailure.ofReply(endpoint.url, reply);
  } catch (error) {
    if (!(error instanceof CallFailure)) throw error;
    const { reply, isTransient, message } = error;
    const secrets = secretsAmong([patch, job.before.instance.vnfConfigurableProperties]);
    const reason = reply?.detail ? `${message}: ${redact(reply.detail, secrets)}` : message;
    const pauseMs = reply && retryAfterMs(reply);
    // A server is ACTIVE long before its software listens.
    const isStarting = isTransient && (!reply || reply.status === 503);
    const mayWait =
      !job.operation.document.isAutomaticInvocation ||
      Date.now() - (startedAt ?? 0) < AUTOMATIC_WAIT_MS;
    if (isStarting && mayWait) {
      const waitingFor = `the function to take its configuration (${reason})`;
      // A pause of nothing would be a busy loop.
      return { type: 'waiting', waitingFor, pauseMs: pauseMs || undefined };
    }
    throw new VimFailure(
      isTransient ? 'transient' : 'permanent',
      `The function did not take its configuration: ${reason}`,
      { retryAfterMs: pauseMs },
    );
  }
}
