import { h } from '../../page/dom.ts';
import type { Message } from '../workspace.ts';
import { messageRow } from './message.ts';
import { messages } from './session.ts';

const LINE = 20;
const MARGIN = 100;

function heightOf({ text }: Message): number {
  return 60 + LINE * text.split('\n').reduce((lines, line) => lines + 1 + Math.floor(line.length / 50), 0);
}

/** Only rows near the viewport exist, and one that comes back is a new node. `last` is a thread's composer. */
export function virtualList(
  listed: () => Message[],
  signal: AbortSignal,
  last?: HTMLElement,
): { element: HTMLElement; toEnd(): void } {
  const rows = h('div', { style: 'position:relative' });
  const tail =
    last && h('div.c-virtual_list__item[role=listitem][data-qa=virtual-list-item][data-item-key=input]', {}, last);
  const element = h(
    'div.c-virtual_list.x-grow.x-scroll[data-qa=slack_kit_list]',
    { onscroll: draw },
    h('div[role=list]', {}, rows, tail),
  );
  const mounted = new Map<Message, { item: HTMLElement; edit(): void }>();

  function layOut(): { message: Message; top: number; followUp: boolean }[] {
    let bottom = 0;
    const placed = listed().map((message, index, all) => {
      bottom += heightOf(message);
      return { message, top: bottom - heightOf(message), followUp: all[index - 1]?.member === message.member };
    });
    rows.style.height = `${bottom}px`;
    return placed;
  }

  function draw(): void {
    const { scrollTop, clientHeight } = element;
    const near = layOut().filter(
      ({ message, top }) => top + heightOf(message) > scrollTop - MARGIN && top < scrollTop + clientHeight + MARGIN,
    );
    for (const [message, { item }] of mounted) {
      if (near.some((one) => one.message === message)) continue;
      item.remove();
      mounted.delete(message);
    }
    let below: HTMLElement | null = null;
    for (const { message, top, followUp } of near.reverse()) {
      let item = mounted.get(message)?.item;
      if (!item) {
        const replies = last ? 0 : messages.filter(({ thread }) => thread === message.ts).length;
        const { row, edit } = messageRow(message, { followUp, replies });
        item = h(
          'div.c-virtual_list__item.x-item[role=listitem][data-qa=virtual-list-item][tabindex=-1]',
          { 'data-item-key': message.ts },
          row,
        );
        mounted.set(message, { item, edit });
        rows.insertBefore(item, below);
      }
      Object.assign(item.style, { top: `${top}px`, height: `${heightOf(message)}px` });
      below = item;
    }
  }

  function scrollTo(top: (placed: ReturnType<typeof layOut>) => number): void {
    element.scrollTop = top(layOut());
    draw();
  }

  function reveal({ detail }: CustomEvent): void {
    for (const { item } of mounted.values()) item.remove();
    mounted.clear();
    scrollTo((placed) => placed.find(({ message }) => message.text === detail)?.top ?? element.scrollTop);
  }

  const toEnd = (): void => scrollTo(() => element.scrollHeight);
  const edit = ({ detail }: CustomEvent): void => [...mounted].find(([{ ts }]) => ts === detail)?.[1].edit();
  addEventListener('messages', toEnd, { signal });
  addEventListener('resize', toEnd, { signal });
  addEventListener('reveal', reveal as EventListener, { signal });
  addEventListener('edit', edit as EventListener, { signal });
  return { element, toEnd };
}
