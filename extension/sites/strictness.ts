import type { ControlClass } from '../../actions/policy.ts';

const BY_STRICTNESS: readonly ControlClass[] = ['browsing', 'housekeeping', 'unknown', 'sending'];

export function strictest(classes: readonly ControlClass[]): ControlClass {
  return BY_STRICTNESS.findLast((each) => classes.includes(each)) ?? 'unknown';
}
