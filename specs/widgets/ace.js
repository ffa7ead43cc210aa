import ace from 'ace-builds';

const box = document.querySelector('#widget');
box.style.height = '300px';
const view = ace.edit(box, { value: window.initial });
window.view = view;
window.state = () => view.getValue();
