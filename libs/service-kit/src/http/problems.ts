import { messageOf, Problem, problemDetails, type ProblemDetails } from '@gybe/sol-models';
import type { ErrorRequestHandler, RequestHandler } from 'express';
import { describeFault, type Logger } from '../logger.js';
import { traceOf } from '../telemetry/requests.js';

const RETRY_AFTER_SECONDS = 2;

/** What the client may know of an error. Anything unforeseen is a bare 500. */
export function toProblemDetails(error: unknown): ProblemDetails {
  if (error instanceof Problem) return error.toDetails();
  // Express marks its own refusals, such as a malformed path, with a status.
  const status = (error as { status?: unknown } | undefined)?.status;
  if (typeof status === 'number' && status >= 400 && status < 500) {
    return problemDetails(status, messageOf(error));
  }
  return problemDetails(500, 'An internal error occurred. The log has the cause.');
}

/** `extend` adds fields for an interface whose clients expect another shape. */
export function answerProblems(
  logger: Logger,
  extend: (problem: ProblemDetails) => object = () => ({}),
): ErrorRequestHandler {
  return (error: unknown, request, response, next) => {
    const problem = toProblemDetails(error);
    if (problem.status === 500) {
      logger.error('Request failed', {
        requestId: traceOf(request).requestId,
        method: request.method,
        path: request.path,
        reason: describeFault(error),
      });
    }
    if (response.headersSent) {
      // Express ends the connection, and prints whatever it is given.
      next(new Error('The reply was cut short.'));
      return;
    }
    response.locals.problem = problem;
    if (problem.status === 503) response.set('Retry-After', String(RETRY_AFTER_SECONDS));
    response.status(problem.status).setHeader('Content-Type', 'application/problem+json');
    response.end(JSON.stringify({ ...problem, ...extend(problem) }));
  };
}

export const notFound: RequestHandler = (request) => {
  throw new Problem(404, `There is nothing at ${request.baseUrl}${request.path}.`);
};

/** The last handler of a route, for the methods that it lacks. */
export function allowOnly(...methods: string[]): RequestHandler {
  return (request, response) => {
    response.set('Allow', methods.join(', '));
    throw new Problem(405, `Method ${request.method} is not supported.`);
  };
}
