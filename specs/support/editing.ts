import type { TestAgent, ToolResult } from './agent.ts';

/** What stands inside a result's boundary. */
function pageOf({ text }: ToolResult): string {
  return /\n<untrusted-page \w+>\n([\s\S]*)\n<\/untrusted-page \w+>$/.exec(text)?.[1] ?? '';
}

/** A field's text over all its pages, with the first page's marks. */
export async function readAll(agent: TestAgent, within: string): Promise<ToolResult> {
  const first = await agent.must('read', { within });
  let text = pageOf(first);
  for (let { cursor } = first; cursor; ) {
    const next = await agent.must('read', { cursor });
    text += pageOf(next);
    cursor = next.cursor;
  }
  return { ...first, text };
}

export function numberedLines(count: number, line: (number: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index + 1)).join('\n');
}
