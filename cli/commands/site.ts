import type { Command } from 'commander';

export function registerSite(program: Command): void {
  program.command('site').description('Work with site profiles');
}
