import { createElement, Fragment } from 'react';
import { createRoot } from 'react-dom/client';

export const h = createElement;

const model = {};
window.state = () => model;

export const keep = (name) => (value) => {
  model[name] = value;
};

export function mount(...widgets) {
  createRoot(document.querySelector('#widget')).render(h(Fragment, {}, ...widgets));
}
