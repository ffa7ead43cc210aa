import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from '@tanstack/virtual-core';

const scroller = document.querySelector('#widget');
scroller.style = 'height: 300px; overflow: auto';
scroller.innerHTML = '<ul style="position: relative; margin: 0"></ul>';
const list = scroller.firstChild;
const opened = [];

/** Rows are reused for other items, as in most virtual lists. */
function draw(virtualizer) {
  list.style.height = `${virtualizer.getTotalSize()}px`;
  const items = virtualizer.getVirtualItems();
  while (list.children.length < items.length)
    list.insertAdjacentHTML('beforeend', '<li><span></span> <button>Open</button>');
  while (list.children.length > items.length) list.lastChild.remove();
  for (const [slot, { index, start }] of items.entries()) {
    const row = list.children[slot];
    row.style = `position: absolute; top: ${start}px`;
    row.firstChild.textContent = `Order ${index + 1}`;
    row.lastChild.onclick = () => opened.push(index + 1);
  }
}

const virtualizer = new Virtualizer({
  count: 10_000,
  estimateSize: () => 30,
  getScrollElement: () => scroller,
  scrollToFn: elementScroll,
  observeElementRect,
  observeElementOffset,
  onChange: draw,
});
virtualizer._didMount();
virtualizer._willUpdate();
draw(virtualizer);
window.state = () => opened.join();
