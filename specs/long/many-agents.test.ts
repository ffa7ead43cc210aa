import { testManyAgents } from '../support/many-agents.ts';

testManyAgents(25);
