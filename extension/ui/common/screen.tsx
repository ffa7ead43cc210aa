import { type ComponentChildren, type FunctionComponent, render, type VNode } from 'preact';
import type { LinkStatus, OwnerView } from '../../shared/view.ts';
import { Store, useStore } from './store.ts';
import { Toasts } from './toast.tsx';
import { watchView } from './worker.ts';

const LINK_STATES: Record<LinkStatus['state'], { label: string; tone: string }> = {
  connected: { label: 'Connected', tone: 'good' },
  connecting: { label: 'Connecting…', tone: '' },
  disconnected: { label: 'Offline', tone: 'warn' },
  unpaired: { label: 'Not paired', tone: '' },
};

/** The second half of a double click would press whichever button has slid under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest('button')) event.stopPropagation();
}

/** Shows nothing until the worker's first view, so that no control appears and then moves. */
export function mount(Screen: FunctionComponent<{ view: OwnerView }>): void {
  const ownerView = new Store<OwnerView>();
  watchView((view) => ownerView.set(view));

  function Root(): VNode {
    const view = useStore(ownerView);
    return (
      <>
        {view && <Screen view={view} />}
        <Toasts />
      </>
    );
  }
  document.addEventListener('click', ignoreSecondClick, { capture: true });
  render(<Root />, document.body);
}

interface MastheadProps {
  title: string;
  link: LinkStatus;
  children: ComponentChildren;
}

export function Masthead({ title, link, children }: MastheadProps): VNode {
  const { label, tone } = LINK_STATES[link.state];
  return (
    <header class="masthead brand row">
      <img src="icons/mark.svg" alt="" width={24} height={24} />
      <h1 class="grow" tabIndex={-1}>
        {title}
      </h1>
      <span class={`tag ${tone}`} role="status">
        <span class="dot" />
        {label}
      </span>
      {children}
    </header>
  );
}
