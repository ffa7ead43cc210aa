// Moves a slider that is no `<input>` by its keys, as ARIA describes them.
import { nextFrame, yieldToPage } from '../dom/timing.ts';
import { rejected } from './fields.ts';
import { pressKey, type SliderKey } from './shortcuts.ts';

const MOST_KEYS = 5000;

function positionOf(slider: Element): number {
  return Number(slider.ariaValueNow);
}

export function asPosition(slider: Element, text: string): number {
  const [wanted, least, most] = [text.trim() || 'none', slider.ariaValueMin ?? 0, slider.ariaValueMax ?? 100].map(
    Number,
  ) as [number, number, number];
  if (wanted >= least && wanted <= most) return wanted;
  throw rejected(slider, 'cannot hold that value', { next: `Give a number from ${least} to ${most}.` });
}

/** Goes as near as the slider's steps allow. `check` throws if no further key may be given. */
export async function slideTo(slider: Element, wanted: number, check: () => void): Promise<void> {
  let presses = 0;
  const distance = (): number => Math.abs(wanted - positionOf(slider));

  /** Returns by how much the value went up. */
  async function press(key: SliderKey): Promise<number> {
    presses++;
    check();
    const before = positionOf(slider);
    pressKey(slider, key);
    // React takes many updates in one task for a loop, and then unmounts the whole app.
    await yieldToPage();
    if (positionOf(slider) === before) await nextFrame();
    return positionOf(slider) - before;
  }

  /** A key's size and direction are learnt by pressing it, since a right-to-left page turns them round. */
  async function approach(keys: [up: SliderKey, down: SliderKey]): Promise<void> {
    if (distance() === 0) return;
    const first = wanted > positionOf(slider) ? 0 : 1;
    let moved = await press(keys[first]);
    const [up, down] = moved > 0 === (first === 0) ? keys : [keys[1], keys[0]];
    let step = Math.abs(moved);
    while (moved !== 0 && distance() > step / 2 && presses < MOST_KEYS) {
      moved = await press(wanted > positionOf(slider) ? up : down);
      step = Math.max(step, Math.abs(moved));
    }
  }

  await approach(['PageUp', 'PageDown']);
  await approach(['ArrowRight', 'ArrowLeft']);
  await approach(['ArrowUp', 'ArrowDown']);
}
