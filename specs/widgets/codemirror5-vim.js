import 'codemirror5/keymap/vim.js';
import './codemirror5.js';

window.view.setOption('keyMap', 'vim');
