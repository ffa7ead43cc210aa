import { expect, test } from 'vitest';
import { isAllowable, originOf, parseDestination } from './origins.ts';

const BRIDGE = ['http://127.0.0.1:4100'];

test.each([
  ['https://Shop.Example:443/cart?x#y', 'https://shop.example'],
  ['  https://shop.example:8443 ', 'https://shop.example:8443'],
  ['https://shöp.example/', 'https://xn--shp-tna.example'],
  ['http://localhost:3000/', 'http://localhost:3000'],
  ['http://[::1]:3000/', 'http://[::1]:3000'],
  ['https://evil.test\\@shop.example/', 'https://evil.test'],
])('%j is at %s', (address, origin) => {
  expect(parseDestination(address, BRIDGE).origin).toBe(origin);
});

test.each([
  'http://shop.example/',
  'http://127.0.0.1.evil.test/',
  'https://shop.example@evil.test/',
  'https://ada:secret@shop.example/',
  'https://*.example/',
  'file:///etc/hosts',
  'data:text/html,hello',
  'javascript:alert(1)',
  'blob:https://shop.example/1',
  'view-source:https://shop.example/',
  'about:blank',
  'chrome://settings',
  'chrome-extension://abc/approvals.html',
  'http://127.0.0.1:4100/',
  'http://localhost:4100/',
  'http://2130706433:4100/',
])('%s is never opened', (address) => {
  expect(() => parseDestination(address, BRIDGE)).toThrow(expect.objectContaining({ code: 'site_not_allowed' }));
});

test('an address without a scheme is an invalid request', () => {
  expect(() => parseDestination('shop.example/cart', BRIDGE)).toThrow(
    expect.objectContaining({ code: 'invalid_request' }),
  );
});

test('only an exact origin can be allowed', () => {
  expect(
    ['https://shop.example', 'https://shop.example/', 'null', ''].map((origin) => isAllowable(origin, BRIDGE)),
  ).toEqual([true, false, false, false]);
});

test('an address that is no website tells only its scheme', () => {
  expect(['file:///home/ada/taxes.pdf', 'blob:https://shop.example/1', ''].map(originOf)).toEqual([
    'file:',
    'blob:',
    'about:',
  ]);
});
