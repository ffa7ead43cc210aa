import { expect, test } from 'vitest';
import {
  CARD_CODE_LABELS,
  CARD_LABELS,
  CODE_LABELS,
  PASSWORD_LABELS,
  PLAIN_LABELS,
} from '../../specs/sites/secret-labels.ts';
import { withoutTokens } from './address-tokens.ts';
import { isCardNumber } from './card-number.ts';
import { wordingOf } from './secret-words.ts';

const namesSecret = (text: string): boolean => ['certain', 'likely'].includes(wordingOf(text));

test('the labels of secrets are known in each language, and as the names of fields', () => {
  const names = ['smsCode', 'user_password', 'totp', 'two_factor_code', 'cardNumber', 'card[cvc]', 'user_pin', 'otp3'];
  const labels = [...CODE_LABELS, ...PASSWORD_LABELS, ...CARD_LABELS, ...CARD_CODE_LABELS, ...names];
  expect(labels.filter((label) => !namesSecret(label))).toEqual([]);
});

test('other codes and numbers are no secrets', () => {
  const others = ['zip', 'promoCode', 'country_code', 'shipping', 'Tell us why you need to have your password reset'];
  expect([...PLAIN_LABELS, ...others].filter(namesSecret)).toEqual([]);
});

test('a card number is known by its issuer, its grouping and its check digit', () => {
  const cards = [
    '4111111111111111',
    '5555 5555 5555 4444',
    '3782-822463-10005',
    '6011111111111117',
    '2223003122003222',
  ];
  expect(cards.filter((each) => !isCardNumber(each))).toEqual([]);
  expect(
    ['4111111111111112', '411-1111111-111111', '1234567812345670', '490154203237518'].filter(isCardNumber),
  ).toEqual([]);
});

test.each([
  '/?_task=logout&_token=@',
  '/delete?id=7&csrf_token=@#top',
  '/wp-admin/post.php?post=12&action=trash&_wpnonce=@',
  '/a?authenticity_token=@&csrfmiddlewaretoken=@&__RequestVerificationToken=@&sectok=@&sesskey=@',
  '/cart;jsessionid=@?item=3',
  '/index.php?PHPSESSID=@&sid=@&session_id=@',
  '/callback#access_token=@&state=1',
  '/callback?code=@&state=1',
  '/in?user=ada&password=@&otp=@',
  '/in?next=%2Fout%3Fid%3D4%26_token%3D@%26page%3D2',
])('%s has its tokens masked, and no more', (address) => {
  expect(withoutTokens(address.replaceAll('@', 'Zk3x9QpL0aB7cD2eF5gH'))).toBe(address.replaceAll('@', '[secret]'));
});

test.each([
  '/?_task=mail&_action=compose&_id=9182736455f1e2d3c4b5a6&_draft_uid=12',
  '/talks?session=42&sid=7&session_id=keynote',
  '/list?pageToken=CiAKGjBpNDd2Nmp2Zml2&next_token=abcdef123456',
  '/shop?code=SUMMER2031SALEPROMO&zip_code=10115&order=112-7654321-1234567&key=PROJ-1234',
  '/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit?id=550e8400-e29b-41d4-a716-446655440000',
  '/settings?password=true&token=ETH',
])('%s stays as it is', (address) => {
  expect(withoutTokens(address)).toBe(address);
});
