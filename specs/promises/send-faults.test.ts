// Each phase once. `specs/browser/send-faults.test.ts` has the other faults.
import { testFaults } from '../faults/cases.ts';

testFaults([
  [0, 'bridge', 'waiting', 'sent'],
  [3, 'cut', 'approved', 'sent'],
  [4, 'bridge', 'dispatched', 'not_sent', 'interrupted'],
  [6, 'worker', 'marked', 'unknown', 'interrupted'],
  [10, 'browser', 'clicked', 'unknown', 'interrupted'],
  [11, 'cut', 'acknowledged', 'sent'],
]);
