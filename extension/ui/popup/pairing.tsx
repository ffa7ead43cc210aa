import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { messageOf } from '../../../actions/errors.ts';
import type { LinkStatus } from '../../shared/view.ts';
import { Notice, Sentence } from '../common/text.tsx';
import { request } from '../common/worker.ts';

const BOTH = /^\s*([a-z]+:\/\/\S+)\s+(\S+)\s*$/i;
const BLANK = { url: '', code: '' };

type Fields = typeof BLANK;

interface Pairing {
  fields: Fields;
  /** It began unpaired and has not connected yet, so the form stays where it is. */
  isFirst: boolean;
  isBusy: boolean;
  problem?: string;
  edit(change: Partial<Fields>): void;
  submit(): Promise<void>;
}

export function usePairing(link: LinkStatus): Pairing {
  const [fields, setFields] = useState(BLANK);
  const [beganUnpaired, setBeganUnpaired] = useState(link.state === 'unpaired');
  const [isBusy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<string>();

  useLayoutEffect(() => {
    if (link.state !== 'connected') return;
    setFields(BLANK);
    setBeganUnpaired(false);
  }, [link.state]);

  async function submit(): Promise<void> {
    setBusy(true);
    setRefusal(undefined);
    await request('pair', { url: fields.url.trim(), code: fields.code.trim() }).catch((error) =>
      setRefusal(messageOf(error)),
    );
    setBusy(false);
  }

  const isFirst = beganUnpaired && link.state !== 'connected';
  const problem = refusal ?? (isFirst || link.state === 'unpaired' ? link.problem : undefined);
  return { fields, isFirst, isBusy, problem, submit, edit: (change) => setFields((old) => ({ ...old, ...change })) };
}

export function PairForm({ pairing: { fields, isBusy, problem, edit, submit } }: { pairing: Pairing }): VNode {
  // A popup closes when it loses focus, so the pairing page copies both values as one string.
  function fillBoth(event: InputEvent): void {
    const [, url, code] = BOTH.exec(event.data ?? '') ?? [];
    if (!url || !code) return;
    event.preventDefault();
    edit({ url, code });
  }

  const field = (name: keyof Fields, label: string): VNode => (
    <label class="field">
      <span>{label}</span>
      <input
        type="text"
        required
        autocomplete="off"
        spellcheck={false}
        value={fields[name]}
        onBeforeInput={fillBoth}
        onInput={(event) => edit({ [name]: event.currentTarget.value })}
      />
    </label>
  );

  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (!isBusy) submit();
      }}
    >
      <p class="hint">
        Run <code>postern pair</code>, press Copy on the page it gives you, and paste into either field.
      </p>
      {field('url', 'Bridge URL')}
      {field('code', 'Pairing code')}
      <button type="submit" class="primary" aria-busy={isBusy}>
        Pair this browser
      </button>
      {problem && !isBusy && (
        <div role="alert">
          <Notice tone="bad">
            <Sentence text={problem} />
          </Notice>
        </div>
      )}
    </form>
  );
}
