// A headless browser hides input that is lost in a tab that was never in front, so the cases that point run headed.
import { FRAMED } from '../cases/framed.ts';
import { POINTING } from '../cases/pointing.ts';
import REPORTED from '../cases/reported.json' with { type: 'json' };
import { runCases } from '../cases/suite.ts';
import { UPLOADING } from '../cases/uploading.ts';

runCases([...REPORTED, ...POINTING, ...UPLOADING, ...FRAMED], { headed: true });
