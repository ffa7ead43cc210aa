/** How the page's world offers a `window.open` to Postern's. Its detail is the features, a line break, then the address. */
export const WINDOW_OPEN_EVENT = 'postern-window-open';
