// Recognises a payment card's number by its shape.

/** Whole, or in the groups that cards are printed in. An order number's own grouping is not one of these. */
const GROUPING = /^(\d{13,19}|\d{4}([ .-]+\d{4}){2,3}([ .-]+\d{1,3})?|\d{4}[ .-]+\d{6}[ .-]+\d{4,5})$/;
/** The networks' prefixes and lengths. Of 13 digits only Visa's, since most numbers of that length are bar codes. */
const ISSUED = /^(4(\d{12}|\d{15}|\d{18})|(2[2-7]|35|5\d|6\d|8[12])\d{14,17}|3[47]\d{13}|3[0689]\d{12,14})$/;

function passesLuhn(digits: string): boolean {
  const doubled = (digit: number): number => (digit * 2) % 9 || digit;
  const terms = [...digits].reverse().map((digit, place) => (place % 2 ? doubled(Number(digit)) : Number(digit)));
  return terms.reduce((sum, term) => sum + term) % 10 === 0;
}

export function isCardNumber(value: string): boolean {
  if (value.length < 13 || value.length > 40) return false;
  const written = value.normalize('NFKC').trim();
  const digits = written.replace(/\D/g, '');
  return GROUPING.test(written) && ISSUED.test(digits) && passesLuhn(digits);
}
