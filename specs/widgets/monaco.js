import { editor } from 'monaco-editor/editor.js';
import 'monaco-editor/features/register.all.js';
import { showMonaco } from './monaco-page.js';

// It takes its input through EditContext.
showMonaco(editor);
