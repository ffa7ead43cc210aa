import type { Command } from 'commander';
import type { Status } from '../../actions/wire/agent.ts';
import { CommandError } from '../command-error.ts';
import { examples } from '../help.ts';
import { formatTable, print, printJson, type ReportOptions } from '../output.ts';
import { printableLine } from '../text.ts';
import { runningBridge } from '../with-bridge.ts';

function onOff(on?: boolean): string | undefined {
  return on === undefined ? undefined : on ? 'on' : 'off';
}

function printStatus({ version, pid, port, agents, browsers }: Status): void {
  print(`Bridge ${version} is running on 127.0.0.1:${port}, as process ${pid}.`);
  print(`Agents connected: ${printableLine(agents.join(', ')) || 'none'}\n`);
  const table = formatTable(browsers, {
    BROWSER: ({ name }) => name,
    STATE: ({ connected }) => (connected ? 'connected' : 'away'),
    VERSION: ({ version }) => version,
    ENABLED: ({ switches }) => onOff(switches?.enabled),
    'PAGE CONTROL': ({ switches }) => onOff(switches?.pageControl),
    SENDING: ({ switches }) => onOff(switches?.sending),
    FILES: ({ switches }) => onOff(switches && Boolean(switches.readingFiles)),
  });
  print(browsers.length > 0 ? table : 'No browser is paired. Run `postern setup` or `postern pair`.');
}

export function defineStatus(command: Command): void {
  command
    .description('Show the bridge, its browsers and its agents. Fails if the bridge is not running')
    .option('--json', 'print JSON')
    .addHelpText('after', examples('postern status --json'))
    .action(async ({ json }: ReportOptions) => {
      const bridge = await runningBridge();
      if (!bridge) {
        if (json) printJson({ running: false });
        throw new CommandError(
          'The bridge is not running.',
          'It starts when it is needed; `postern doctor` starts it now.',
        );
      }
      const status = await bridge.remote.request('status', {}).finally(() => bridge.close());
      if (json) printJson({ running: true, ...status });
      else printStatus(status);
    });
}
