import { randomUUID } from 'node:crypto';
import type { PageServer } from '../support/pages.ts';

export type Kind = 'classic' | 'app';

export interface Checkout {
  url: string;
  /** Every order that the server took. It removes no duplicates. */
  charges: Record<string, string>[];
  /** What follows a charge: the confirmation, a gateway's error in its place, or nothing until `release`. */
  reply: 'confirmation' | 'lost' | 'held';
  release(): void;
}

function fields(token: string): string {
  return `<input type="hidden" name="csrf" value="${token}"><input type="hidden" name="sku" value="kettle">
    <p><label>Quantity <input name="quantity" type="number" value="1"></label></p>
    <p><label>Address <input name="address" value="1 High Street"></label></p>`;
}

const PAGES: Record<Kind, (path: string, token: string) => string> = {
  classic: (path, token) => `<h1>Checkout</h1><p>Total: <span id="total">$42.00</span></p>
    <form method="post" action="${path}/pay">${fields(token)}<button>Pay</button></form>`,
  app: (path, token) => `<h1>Checkout</h1><div>${fields(token)}</div><p>Total: <span id="total">$42.00</span></p>
    <div><button id="pay">Pay</button></div><p id="status"></p>
    <script>
      pay.onclick = async () => {
        const status = document.getElementById('status');
        const body = new URLSearchParams([...document.querySelectorAll('main input')].map(({ name, value }) => [name, value]));
        status.textContent = 'Working on it';
        const response = await fetch('${path}/pay', { method: 'POST', body });
        status.textContent = await response.text();
        if (!response.ok) pay.textContent = 'Try again';
      };
    </script>`,
};

let serial = 0;

/** Adds a shop of its own to the site: a form that posts, or an app with no form at all. Each load has a fresh token. */
export function addCheckout(site: PageServer, kind: Kind): Checkout {
  const path = `/shop-${++serial}`;
  const tokens = new Set<string>();
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const checkout: Checkout = { url: site.origin + path, charges: [], reply: 'confirmation', release };

  site.routes[path] = () => {
    const token = randomUUID();
    tokens.add(token);
    const search = '<header><input aria-label="Search the shop"> <span id="clock">12:00:00</span></header>';
    return `<!doctype html><title>Shop</title>${search}<main>${PAGES[kind](path, token)}</main>`;
  };
  site.routes[`${path}/pay`] = async ({ body }, response) => {
    const { csrf = '', ...order } = Object.fromEntries(new URLSearchParams(body));
    if (!tokens.has(csrf)) return 'Your session has expired';
    const number = 1000 + checkout.charges.push(order);
    if (checkout.reply === 'held') await released;
    if (checkout.reply === 'lost') response.statusCode = 502;
    return checkout.reply === 'lost' ? 'Bad gateway' : `Order ${number} is placed`;
  };
  return checkout;
}
