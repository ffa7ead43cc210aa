import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Answer } from '../../actions/wire/agent.ts';
import { renderAnswer } from '../calls/render.ts';

export function toolResult(answer: Answer): CallToolResult {
  const content: CallToolResult['content'] = [{ type: 'text', text: renderAnswer(answer) }];
  if ('failure' in answer) return { content, isError: true };
  const { image } = answer.reply;
  if (image)
    content.push({ type: 'image', mimeType: image.mimeType, data: Buffer.from(image.bytes).toString('base64') });
  return { content };
}
