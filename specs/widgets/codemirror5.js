import CodeMirror from 'codemirror5';
import 'codemirror5/lib/codemirror.css';

const view = CodeMirror(document.querySelector('#widget'), {
  value: window.initial,
  lineNumbers: true,
  screenReaderLabel: 'Editor',
});
window.view = view;
window.state = () => view.getValue();
