import { fileURLToPath } from 'node:url';

// The build puts every chunk of the command in dist/cli, so these hold wherever this module lands.
export const CLI_ENTRY = fileURLToPath(new URL('main.js', import.meta.url));
export const BUILT_EXTENSION = fileURLToPath(new URL('../extension', import.meta.url));
