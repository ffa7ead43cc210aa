import Quill from 'quill';

const keyboard = { bindings: { send: { key: 'Enter', handler: () => window.record('sent by Enter') } } };
const quill = new Quill('#widget', { modules: { keyboard } });
quill.setText('Old\nwords');
quill.root.ariaLabel = 'Editor';
window.state = () => quill.getText().replace(/\n$/, '');
