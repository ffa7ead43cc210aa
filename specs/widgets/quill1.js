import Quill from 'quill1';
import 'quill1/dist/quill.core.css';

const keyboard = { bindings: { send: { key: 13, handler: () => window.record('sent by Enter') } } };
const quill = new Quill('#widget', { modules: { keyboard } });
quill.setText(window.initial ?? 'Old\nwords');
quill.root.ariaLabel = 'Editor';
window.state = () => quill.getText().replace(/\n$/, '');
window.model = () => quill.getContents().ops;
