// Starts the bridge, passes on its report and exits, so that the bridge descends from no client. Some clients end every
// descendant of their MCP server as they quit.
import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

// The build puts this file beside the command.
const entry = fileURLToPath(new URL('main.js', import.meta.url));
const leave = (): never => process.exit();

spawn(process.execPath, [entry, 'serve'], {
  stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  detached: true,
  windowsHide: true,
})
  .once('message', (report) => process.send?.(report, undefined, {}, leave))
  .once('disconnect', () => setImmediate(leave));
process.once('disconnect', leave);
