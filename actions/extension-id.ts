/** Fixed by the `key` in the extension's manifest. */
export const EXTENSION_ID = 'bmebjpilfjldngkdnjigjbbifkbgjlem';
