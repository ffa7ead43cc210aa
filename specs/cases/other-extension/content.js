// The page's `data-intrude` says when and how this extension puts its frame there.
const how = document.querySelector('[data-intrude]')?.dataset.intrude;
const address = chrome.runtime.getURL('menu.html');

function intrude() {
  const host = document.createElement('div');
  const frame = document.createElement('iframe');
  if (how !== 'unmarked') frame.src = address;
  host.attachShadow({ mode: 'closed' }).append(frame);
  document.body.append(host);
  if (how === 'unmarked') frame.contentWindow.location = address;
  // Like the real ones, it puts back a frame that the page removes.
  new MutationObserver(() => host.isConnected || document.body.append(host)).observe(document.body, {
    childList: true,
  });
}

/** As on a busy machine, the frame is well on its way before anyone in the page can see that it is there. */
function intrudeAndStall() {
  intrude();
  for (const end = Date.now() + 1000; Date.now() < end; );
}

if (how === 'on-focus') addEventListener('focusin', intrude);
else if (how === 'on-focus-stalled') addEventListener('focusin', intrudeAndStall);
else if (how) intrude();
