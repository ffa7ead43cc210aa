import './ace.js';
import 'ace-builds/src-noconflict/keybinding-vim.js';

window.view.setKeyboardHandler('ace/keyboard/vim');
