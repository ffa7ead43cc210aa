// The build puts this in place of the MCP SDK's platform shims, whose validator is Ajv: half of the server's code, for
// checking answers to elicitation, which Postern never asks for.
export { default as process } from 'node:process';

export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error('This build has no JSON Schema validator.');
  }
}
