import { editor } from 'monaco-editor-old/esm/vs/editor/editor.api.js';
import 'monaco-editor-old/esm/vs/editor/editor.all.js';
import { showMonaco } from './monaco-page.js';

// It takes its input through a text area of one pixel.
showMonaco(editor);
