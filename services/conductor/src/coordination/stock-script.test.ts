import { expect, test } from '@jest/globals';
import { recogniseScript } from './stock-script.js';

const ASKS = `# Calls ask(), as "they" say
class CoordScript:
    def run(self):
        coord_req["coordinationActionName"] = (
            'prv.acme.moved')
        coord_client.create_coordination(self.vnfc_param.get('endpoint'), coord_req)
script = CoordScript(pickle.load(sys.stdin.buffer))
script.run()
`;
const FAILS_ON_DEMAND = "class FailScript(object):\n    def run(self): os.path.exists('/x')\n";
const sample = (body: string) => `class SampleNewCoordinateVNFScript(object):
    def coordinate_vnf(self):
        """Uncomment login()"""
        ${body}

    def login(self): ssh.connect()
`;

test.each([
  ['the stock script', ASKS, { action: 'prv.acme.moved', isOptional: false }],
  ['it with CRLF', ASKS.replaceAll('\n', '\r\n'), { action: 'prv.acme.moved', isOptional: false }],
  [
    "that of Tacker's tests",
    FAILS_ON_DEMAND + ASKS,
    { action: 'prv.acme.moved', isOptional: true },
  ],
  ['one that only injects faults', FAILS_ON_DEMAND, {}],
  ['the sample that does nothing', sample('pass'), {}],
  ['that sample, filled in', sample('self.login()'), undefined],
  ['one that also sleeps', `${ASKS}time.sleep (60)`, undefined],
  ['one that computes its action', ASKS.replace("'prv.acme.moved'", 'name'), undefined],
  ['one that sets its own inputs', `${ASKS}coord_req['inputParams'] = {'a': 1}`, undefined],
  ['an empty file', '', undefined],
])('recognising %s', (_name, text, expected) => {
  expect(recogniseScript(text)).toEqual(expected);
});
