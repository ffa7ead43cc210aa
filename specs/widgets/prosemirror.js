import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

function send() {
  window.record('sent by Enter');
  return true;
}

const doc = schema.node(
  'doc',
  null,
  (window.initial ?? 'Old\nwords')
    .split('\n')
    .map((line) => schema.node('paragraph', null, line ? schema.text(line) : null)),
);
const view = new EditorView(document.querySelector('#widget'), {
  state: EditorState.create({ doc, plugins: [keymap({ Enter: send }), keymap(baseKeymap)] }),
  attributes: { 'aria-label': 'Editor', style: 'white-space: pre-wrap' },
});
window.state = () => view.state.doc.textBetween(0, view.state.doc.content.size, '\n');
window.model = () => view.state.doc.toString();
