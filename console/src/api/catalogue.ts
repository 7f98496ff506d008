import { useLive } from './live.js';
import { request } from './routes.js';

const POLL_MS = 5000;

/** Every package that the caller may see, the newest first. */
export function useCatalogue(everyMs = POLL_MS) {
  const query = { sort: 'newest', all_records: 'yes' };
  return useLive(request('GET /gybe/v1/catalogue', { query }), everyMs);
}
