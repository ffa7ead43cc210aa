import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';

// A shell that echoes, and runs a line on Enter.
const terminal = new Terminal({ rows: 8, cols: 60 });
terminal.open(document.querySelector('#widget'));
terminal.write('total 2\r\n  notes.txt\r\n$ ');
let line = '';
terminal.onData((data) => {
  for (const character of data) {
    if (character === '\r') window.record(`ran ${line}`);
    terminal.write({ '\r': '\r\n$ ', '\x7f': '\b \b' }[character] ?? character);
    line = { '\r': '', '\x7f': line.slice(0, -1) }[character] ?? line + character;
  }
});
window.state = () => line;
