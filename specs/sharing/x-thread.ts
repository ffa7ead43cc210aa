// A stand-in for a thread on x.com, with the `data-testid` hooks that public scrapers rely on.

function byline(name: string, handle: string): string {
  return `<div data-testid="User-Name"><div><a href="/${handle}">${name}</a></div><div><a href="/${handle}">@${handle}</a>
    <span>·</span><time datetime="2026-03-01T10:00:00.000Z">2h</time></div></div>`;
}

function post(name: string, handle: string, text: string, extra = ''): string {
  return `<article data-testid="tweet">${byline(name, handle)}<div data-testid="tweetText">${text}</div>${extra}
    <div role="group"><button>Reply</button><button>Like</button></div></article>`;
}

const picture = (alt: string): string => `<img alt="${alt}" src="/picture.png" style="width: 40px; height: 40px">`;
const cell = (content: string): string => `<div data-testid="cellInnerDiv">${content}</div>`;

const CELLS = [
  post('Ada', 'ada', `Engines can weave ${picture('🧵')}`, `<div data-testid="tweetPhoto">${picture('A loom')}</div>`),
  `<div data-testid="placementTracking">${post('Shop', 'shop', 'Buy now')}</div>`,
  post(
    'Ada',
    'ada',
    'Second part<span hidden>unseen</span>',
    `<div role="link">${byline('Charles', 'cb')}<div data-testid="tweetText">Quoted words</div></div>`,
  ),
  '<h2>Discover more</h2>',
  post('Stranger', 'stranger', 'Unrelated'),
];

export const X_THREAD = `<!doctype html><title>Ada on X</title><header><nav>Home</nav></header><main>
  <div data-testid="primaryColumn"><h2>Post</h2><section>${CELLS.map(cell).join('')}</section></div>
  <div data-testid="sidebarColumn">Trending</div></main>`;
