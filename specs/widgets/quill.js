import Quill from 'quill';
import 'quill/dist/quill.core.css';

const keyboard = { bindings: { send: { key: 'Enter', handler: () => window.record('sent by Enter') } } };
const quill = new Quill('#widget', { modules: { keyboard } });
quill.setText(window.initial ?? 'Old\nwords');
quill.root.ariaLabel = 'Editor';
window.state = () => quill.getText().replace(/\n$/, '');
window.model = () => quill.getContents().ops;
