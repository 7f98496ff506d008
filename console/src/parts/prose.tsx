import type { OperationType } from '@gybe/sol-models';
import { path } from '../route.js';
import { operationName } from '../words.js';
import { Moment } from './time.js';

const MOMENT = /\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z/;
const OPERATION = /(?:\b[A-Z_]{4,} )?\boperation:? [\da-f]{8}-[\da-f-]{27}/;
const ALARM = /\balarm [\da-f]{8}-[\da-f-]{27}/;
const PIECES = new RegExp(`(${MOMENT.source}|${OPERATION.source}|${ALARM.source})`);

/** A sentence of the API's, with its times made local, and words in place of its ids. */
export function Prose({ text = '' }: { text: string | undefined }) {
  return <>{text.split(PIECES).map((piece, at) => (at % 2 === 0 ? piece : reword(piece)))}</>;
}

function reword(piece: string) {
  if (MOMENT.test(piece)) return <Moment time={piece} />;
  if (ALARM.test(piece)) return 'its alarm';
  const [id = '', , type] = piece.split(' ').reverse();
  const deed = type ? operationName(type as OperationType).toLowerCase() : 'operation';
  return <a href={path`#/operations/${id}`}>the {deed}</a>;
}
