import { Check, CircleAlert, CircleSlash, LoaderCircle, ShieldQuestionMark } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Entry } from '../../../actions/wire/copilot.ts';
import { useArmed } from '../common/armed.ts';
import { Exact, Name, Notice } from '../common/text.tsx';
import { Markdown } from './markdown.tsx';

type Tool = Extract<Entry, { kind: 'tool' }>;
type Permission = Extract<Entry, { kind: 'permission' }>;

const STATUS_ICONS = { running: LoaderCircle, done: Check, failed: CircleAlert, stopped: CircleSlash };

function ToolCall({ tool: { title, input, status } }: { tool: Tool }): VNode {
  const Icon = STATUS_ICONS[status];
  return (
    <details class={`tool ${status}`}>
      <summary class="row">
        <Icon class={status === 'running' ? 'spin' : ''} />
        <span class="grow clip">
          <Name text={title} />
        </span>
        <span class="hint">{status}</span>
      </summary>
      <pre>
        <Exact text={input ?? title} />
      </pre>
    </details>
  );
}

interface PermissionProps {
  permission: Permission;
  /** Changes whenever the transcript does, since that can move these buttons. */
  revision: number;
  onAnswer(option: number): void;
}

function Options({ permission: { options }, revision, onAnswer }: PermissionProps): VNode {
  const isArmed = useArmed(revision);
  return (
    <div class="options">
      {options.map((option, index) => (
        <button key={option} type="button" disabled={!isArmed} onClick={() => onAnswer(index)}>
          <span class="grow">
            <Name text={option.name} />
          </span>
          <span class={`tag ${option.effect.startsWith('allow') ? 'good' : ''}`}>
            {option.effect.replace('_', ' ')}
          </span>
        </button>
      ))}
    </div>
  );
}

function PermissionRequest(props: PermissionProps): VNode {
  const { title, input, options, chosen } = props.permission;
  const choice = options[chosen ?? -1];
  if (chosen !== undefined) {
    return (
      <p class="answered row hint">
        <ShieldQuestionMark />
        <span class="grow clip">
          <Name text={choice ? `You chose: ${choice.name}` : 'Not answered'} /> · <Name text={title} />
        </span>
      </p>
    );
  }
  return (
    <div class="permission panel stack">
      <p class="row hint">
        <ShieldQuestionMark />
        The agent asks for your permission
      </p>
      <strong>
        <Exact text={title} />
      </strong>
      {input && (
        <pre>
          <Exact text={input} />
        </pre>
      )}
      <Options {...props} />
    </div>
  );
}

export function EntryView({ entry, ...rest }: { entry: Entry } & Omit<PermissionProps, 'permission'>): VNode {
  switch (entry.kind) {
    case 'owner':
      return (
        <p class="owner exact">
          <span class="unseen">You: </span>
          {entry.text}
        </p>
      );
    case 'reply':
      return <Markdown text={entry.text} />;
    case 'thought':
      return (
        <details class="thought">
          <summary>Thinking</summary>
          <p class="hint exact">{entry.text}</p>
        </details>
      );
    case 'notice':
      return <p class="aside hint">{entry.text}</p>;
    case 'error':
      return (
        <Notice tone="bad">
          <Exact text={entry.text} />
        </Notice>
      );
    case 'tool':
      return <ToolCall tool={entry} />;
    case 'permission':
      return <PermissionRequest permission={entry} {...rest} />;
  }
}
