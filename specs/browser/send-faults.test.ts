// With `specs/promises/send-faults.test.ts`, each fault and each phase at least once.
// `specs/long/send-faults.test.ts` runs every pair many times.
import { testFaults } from '../faults/cases.ts';

testFaults([
  [1, 'worker', 'waiting', 'sent'],
  [2, 'tab', 'waiting', 'not_sent', 'tab_closed'],
  [5, 'stall', 'dispatched', 'sent'],
  [7, 'tab', 'clicked', 'unknown', 'tab_closed'],
  [8, 'mcp', 'clicked', 'sent'],
  [9, 'bridge', 'clicked', 'sent'],
  [12, 'second tab', 'dispatched', 'sent'],
  [13, 'by hand', 'approved', 'unknown', 'by_hand'],
  [14, 'error', 'clicked', 'unknown', 'site_error'],
  [15, 'bridge', 'approved', 'sent', undefined, 'edited'],
  [16, 'cut', 'approved', 'sent', undefined, 'batched'],
]);
