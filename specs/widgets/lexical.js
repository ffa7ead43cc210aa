import { registerRichText } from '@lexical/rich-text';
import {
  $createParagraphNode,
  $createTextNode,
  $getRoot,
  COMMAND_PRIORITY_HIGH,
  createEditor,
  KEY_ENTER_COMMAND,
} from 'lexical';

function send() {
  window.record('sent by Enter');
  return true;
}

const editor = createEditor({ onError: (error) => window.record(error.message) });
editor.setRootElement(Object.assign(document.querySelector('#widget'), { contentEditable: true, ariaLabel: 'Editor' }));
registerRichText(editor);
editor.registerCommand(KEY_ENTER_COMMAND, send, COMMAND_PRIORITY_HIGH);
editor.update(() =>
  $getRoot().append(
    ...(window.initial ?? 'Old\nwords').split('\n').map((line) => $createParagraphNode().append($createTextNode(line))),
  ),
);
window.state = () =>
  editor.read(() =>
    $getRoot()
      .getChildren()
      .map((line) => line.getTextContent())
      .join('\n'),
  );
