import Sortable from 'sortablejs';

const COLUMNS = { Backlog: ['Dig', 'Sow', 'Water'], Next: ['Weed'], Doing: [] };
const card = (name) => `<div data-id="${name}" style="height:50px;border:1px solid">${name}</div>`;
const column = ([name, cards]) =>
  `<div style="width:250px"><h2>${name}</h2><div class=cards style="height:300px">${cards.map(card).join('')}</div></div>`;
document.querySelector('#widget').innerHTML =
  `<div style="display:flex;gap:9px">${Object.entries(COLUMNS).map(column).join('')}</div>`;

const options = { group: 'board', animation: 150, forceFallback: window.initial === 'by the pointer' };
const lists = [...document.querySelectorAll('.cards')].map((list) => Sortable.create(list, options));
window.state = () => lists.map((list) => list.toArray());
