import IMask from 'imask';

function masked(ariaLabel, options) {
  const input = Object.assign(document.createElement('input'), { ariaLabel });
  document.querySelector('#widget').append(input);
  return IMask(input, options);
}

const masks = [
  masked('Phone', { mask: '+{1} (000) 000-0000', lazy: false }),
  masked('Amount', { mask: Number, scale: 2, radix: '.', thousandsSeparator: ',', padFractionalZeros: true }),
  masked('Plate', { mask: 'aa-000', prepareChar: (character) => character.toUpperCase() }),
];
window.state = () => masks.map(({ unmaskedValue }) => unmaskedValue).join('|');
