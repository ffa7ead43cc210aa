import { FILLING } from '../cases/filling.ts';
import REPORTED from '../cases/reported.json' with { type: 'json' };
import { SEEING } from '../cases/seeing.ts';
import { runCases } from '../cases/suite.ts';

runCases([...REPORTED, ...FILLING, ...SEEING]);
