import { basicSetup, EditorView } from 'codemirror';

// Long enough that only a part of it is ever drawn.
const view = new EditorView({
  doc: window.initial ?? Array.from({ length: 2000 }, (_, line) => `old line ${line}`).join('\n'),
  extensions: [
    basicSetup,
    EditorView.contentAttributes.of({ 'aria-label': 'Editor' }),
    EditorView.theme({ '&': { height: '300px' } }),
  ],
  parent: document.querySelector('#widget'),
});
window.state = () => view.state.doc.toString();
