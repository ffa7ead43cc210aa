import { FILLING } from '../cases/filling.ts';
import { FRAMED } from '../cases/framed.ts';
import { POINTING } from '../cases/pointing.ts';
import REPORTED from '../cases/reported.json' with { type: 'json' };
import { runCases } from '../cases/suite.ts';
import { UPLOADING } from '../cases/uploading.ts';

runCases([...REPORTED, ...FILLING, ...POINTING, ...UPLOADING, ...FRAMED]);
