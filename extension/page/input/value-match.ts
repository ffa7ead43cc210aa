// Whether a field kept a value, given what input masks do to it.

const LETTER = /\p{L}/u;
const DECIMAL = /^-?\d+([.,]\d+)?$/;

function plain(text: string): string {
  return text.normalize('NFKC').toLowerCase().replaceAll('\u2212', '-').replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
}

function lettersAndDigits(text: string): string {
  return text.replace(/[^\p{L}\p{N}\p{M}]/gu, '');
}

function isSubsequence(part: string, whole: string): boolean {
  const rest = whole[Symbol.iterator]();
  return [...part].every((wanted) => {
    for (let next = rest.next(); !next.done; next = rest.next()) if (next.value === wanted) return true;
    return false;
  });
}

/** As text, since a long code has more digits than a number holds. */
function canonical(number: string): string {
  return number
    .replace(/^(-?)0+(?=\d)/, '$1')
    .replace(/(\.\d*?)0+$/, '$1')
    .replace(/\.$/, '');
}

/** Either mark may be the decimal one, and the other then only groups digits. */
function isSameNumber(wanted: string, landed: string): boolean {
  const bare = landed.replace(/[^\d.,-]/g, '');
  const readings = [bare.replace(/,(?=\d{3})/g, ''), bare.replace(/\.(?=\d{3})/g, '').replace(',', '.')];
  const meant = /^-?\d{1,3},\d{3}$/.test(wanted) ? [wanted.replace(',', '')] : [];
  const numbers = [wanted.replace(',', '.'), ...meant].map(canonical);
  return /\d/.test(bare) && readings.some((reading) => numbers.includes(canonical(reading)));
}

function keepsDigits(wanted: string, landed: string): boolean {
  if (DECIMAL.test(wanted)) {
    // A code's leading zeros are part of it.
    if (/^0\d/.test(wanted) && !landed.replace(/\D/g, '').includes(wanted.replace(/\D/g, ''))) return false;
    if (isSameNumber(wanted, landed)) return true;
    // Dropping or adding a sign or a decimal mark makes another number. Other marks only group a code's digits.
    if (!/^\d+$/.test(wanted) || DECIMAL.test(landed)) return false;
  }
  const [asked = '', got = ''] = [wanted, landed].map((text) => text.replace(/\D/g, ''));
  const withCountryCode = landed.startsWith('+') && got.endsWith(asked) && got.length - asked.length <= 3;
  const withZeros = (text: string): string => (text.match(/\d+/g) ?? []).map(canonical).join();
  return got === asked || withCountryCode || withZeros(wanted) === withZeros(landed);
}

function countLines(text: string): number {
  return text.split('\n').filter((line) => line.trim()).length;
}

function countWords(text: string): number {
  return text.split(/[\s_-]+/).filter(Boolean).length;
}

/** Whether a mask has only put words of its own around the value, such as `https://`, and not what was there `before`. */
export function framesValue(wanted: string, landed: string, before: string): boolean {
  const [asked, got, old] = [plain(wanted).trim(), plain(landed).trim(), plain(before).trim()];
  const at = got.indexOf(asked);
  if (at < 0 || !LETTER.test(asked) || got === old) return false;
  const [prefix, suffix] = [got.slice(0, at), got.slice(at + asked.length)];
  const isLeftOver = /[\p{L}\p{N}]$/u.test(old) && (prefix.includes(old) || suffix.includes(old));
  return !isLeftOver && /(^|[^\p{L}\p{N}])$/u.test(prefix) && /^($|[^\p{L}\p{N}])/u.test(suffix);
}

/** Whether `landed` says all that `wanted` does: a mask may add to it, regroup it or change its case, but lose nothing. */
export function keepsValue(wanted: string, landed: string): boolean {
  const [asked, got] = [plain(wanted).trim(), plain(landed).trim()];
  if (asked === got) return true;
  // An empty mask still draws its pattern.
  if (!asked) return /^(\+\d{1,3})?[\s_()/.:-]*$/.test(got);
  if (!got) return false;
  if (/\d/.test(asked) && !LETTER.test(asked)) {
    return keepsDigits(asked, got) && isSubsequence(asked.replace(/[\d\s()/.,:+-]/g, ''), got);
  }
  const isSameText = lettersAndDigits(asked) === lettersAndDigits(got) && countLines(asked) === countLines(got);
  // Spaces only group a code, but between words they are part of what is said.
  if (!/\d/.test(asked) && countWords(got) < countWords(asked)) return false;
  return isSameText && isSubsequence(asked.replace(/[\s-]/g, ''), got);
}
