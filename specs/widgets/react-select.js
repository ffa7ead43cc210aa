import { createElement } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';

const options = ['Maple', 'Mango', 'Oak', 'Olive'].map((label) => ({ label, value: label.toLowerCase() }));
let chosen = [];
const onChange = (picked) => {
  chosen = picked;
};
createRoot(document.querySelector('#widget')).render(
  createElement(Select, { options, onChange, isMulti: true, 'aria-label': 'Trees' }),
);
window.state = () => chosen.map(({ value }) => value).join();
