import { lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import type { ComponentChild, VNode } from 'preact';
import { useMemo } from 'preact/hooks';

/** Some inputs take the lexer quadratic time, so a longer reply is shown as it came. */
const MOST_PARSED_CHARS = 20_000;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'", nbsp: '\u00a0' };

function decoded(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}

/** Only a web address becomes a link, and the site that it leads to always shows. */
function Link({ token: { href, text, tokens } }: { token: Tokens.Link }): VNode {
  const url = URL.canParse(href) ? new URL(href) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return <span>{nodesOf(tokens)}</span>;
  const isBare = text === href && !url.username && href.startsWith(url.origin);
  return (
    <>
      <a href={url.href} title={url.href} target="_blank" rel="noreferrer">
        {nodesOf(tokens)}
      </a>
      {!isBare && <bdi class="hint"> ({url.host})</bdi>}
    </>
  );
}

function Table({ token: { header, rows } }: { token: Tokens.Table }): VNode {
  return (
    <table>
      <thead>
        <tr>
          {header.map((cell) => (
            <th key={cell}>{nodesOf(cell.tokens)}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row}>
            {row.map((cell) => (
              <td key={cell}>{nodesOf(cell.tokens)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function nodeOf(token: MarkedToken): ComponentChild {
  switch (token.type) {
    case 'paragraph':
      return <p>{nodesOf(token.tokens)}</p>;
    case 'heading':
      return <p class="subhead">{nodesOf(token.tokens)}</p>;
    case 'blockquote':
      return <blockquote>{nodesOf(token.tokens)}</blockquote>;
    case 'list':
      return token.ordered ? <ol start={token.start || 1}>{nodesOf(token.items)}</ol> : <ul>{nodesOf(token.items)}</ul>;
    case 'list_item':
      return <li>{nodesOf(token.tokens)}</li>;
    case 'checkbox':
      return token.checked ? '☑ ' : '☐ ';
    case 'table':
      return <Table token={token} />;
    case 'code':
      return <pre>{token.text}</pre>;
    case 'codespan':
      return <code>{token.text}</code>;
    case 'strong':
      return <strong>{nodesOf(token.tokens)}</strong>;
    case 'em':
      return <em>{nodesOf(token.tokens)}</em>;
    case 'del':
      return <del>{nodesOf(token.tokens)}</del>;
    case 'link':
      return <Link token={token} />;
    case 'image':
      // Fetching one would let a reply carry what the agent read to any server.
      return <span class="muted">[image not loaded{token.text && `: ${token.text}`}]</span>;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'text':
      return token.tokens ? nodesOf(token.tokens) : decoded(token.text);
    case 'escape':
    case 'html':
      return token.text;
    case 'space':
    case 'def':
      return null;
  }
}

function nodesOf(tokens: Token[]): ComponentChild[] {
  return (tokens as MarkedToken[]).map(nodeOf);
}

function rendered(text: string): ComponentChild {
  try {
    if (text.length <= MOST_PARSED_CHARS) return nodesOf(lexer(text, { gfm: true, breaks: true }));
  } catch {
    // Nesting deep enough to overflow the stack.
  }
  return <p class="exact">{text}</p>;
}

/** Built from the lexer's tokens as elements and text nodes. No HTML is ever parsed. */
export function Markdown({ text }: { text: string }): VNode {
  return <div class="markdown">{useMemo(() => rendered(text), [text])}</div>;
}
