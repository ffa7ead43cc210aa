// Markdown as the markup that is pasted into an editor.
import MarkdownIt from 'markdown-it';

const SAFE_ADDRESS = /^(https?:|mailto:|tel:|[^:]*([/?#]|$))/i;

/** HTML in it stays text, and a picture becomes a link, so that nothing loads or runs. */
export function markupOf(markdown: string): string {
  const parser = new MarkdownIt({ html: false, breaks: true }).disable('image');
  parser.validateLink = (address) => SAFE_ADDRESS.test(address);
  // Editors that keep white space would make lines of what only lays the markup out.
  return parser
    .render(markdown)
    .replace(/(<pre>[\s\S]*?)\n?(<\/code><\/pre>)\n?|\n/g, (_match, code = '', end = '') => code + end);
}
