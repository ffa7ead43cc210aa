import { CircleQuestionMark, ClipboardCheck, type LucideIcon, Mail, MessageSquare } from 'lucide-preact';
import type { VNode } from 'preact';
import type { Payload } from '../../../actions/payload.ts';
import { UNKNOWN_REASONS } from '../../../actions/reasons.ts';
import type { OrphanCard, SendCard, UnsettledCard } from '../../shared/view.ts';
import { Exact, Host, Notice } from '../common/text.tsx';
import { request } from '../common/worker.ts';
import { type AnswerButton, CardFrame } from './card-frame.tsx';
import { cautionsFor } from './cautions.ts';
import { Fact } from './facts.tsx';
import { ReadBack } from './read-back.tsx';

function iconOf(payload: Payload): LucideIcon {
  if (payload.type === 'SubmitForm') return ClipboardCheck;
  return payload.channel === undefined ? Mail : MessageSquare;
}

function Sender({ payload }: { payload: Payload }): VNode {
  return (
    <>
      on <Host origin={payload.site} /> as{' '}
      {payload.type === 'SendExternal' ? (
        <>
          <strong>
            <Exact text={payload.account_name || payload.account} />
          </strong>{' '}
          {payload.account_name && (
            <span class="hint">
              <Exact text={payload.account} />
            </span>
          )}
        </>
      ) : (
        <>
          whoever is signed in there <span class="tag warn">account unverified</span>
        </>
      )}
    </>
  );
}

export function SendRequest({ card: { id, digest, payload, notes, warnings } }: { card: SendCard }): VNode {
  const cautions = [...warnings, ...cautionsFor(payload, notes)];
  const answer = (approve: boolean) => (): Promise<void> => request('answerSend', { id, digest, approve });
  const answers: AnswerButton[] = [
    { label: 'Deny', give: answer(false), told: 'Denied. Nothing was sent.' },
    {
      label: 'Approve and send',
      isPrimary: true,
      give: answer(true),
      told: 'Approved. It goes out once, if the page still matches what you saw.',
    },
  ];
  return (
    <CardFrame icon={iconOf(payload)} where={<Sender payload={payload} />} answers={answers}>
      {cautions.length > 0 && (
        <Notice tone="warn">
          {cautions.map((caution) => (
            <p key={caution}>
              <Exact text={caution} />
            </p>
          ))}
        </Notice>
      )}
      <ReadBack payload={payload} notes={notes} />
    </CardFrame>
  );
}

function verdictsOn(id: string): AnswerButton[] {
  const settle = (sent: boolean) => (): Promise<void> => request('settleSend', { id, sent });
  return [
    { label: 'It was not sent', give: settle(false), told: 'Recorded as not sent. The agent may ask again.' },
    { label: 'It was sent', give: settle(true), told: 'Recorded as sent.' },
  ];
}

export function OrphanedSend({ card: { id, site, summary } }: { card: OrphanCard }): VNode {
  const where = (
    <>
      on <Host origin={site} />
    </>
  );
  return (
    <CardFrame icon={CircleQuestionMark} where={where} answers={verdictsOn(id)}>
      <Notice tone="warn">
        This was tried in another browser profile, which is not connected, and only that one has the details. If it is
        gone for good, look on the site, then say here what happened.
      </Notice>
      <dl class="facts">
        <Fact label="For" text={summary} />
      </dl>
    </CardFrame>
  );
}

export function UnsettledSend({ card }: { card: UnsettledCard }): VNode {
  const { id, payload, notes, reason, appeared, request: commit } = card;
  const answers = verdictsOn(id);
  return (
    <CardFrame icon={CircleQuestionMark} where={<Sender payload={payload} />} answers={answers}>
      <Notice tone="warn">
        {reason === 'by_hand'
          ? 'You may have sent this yourself, so Postern will not send it.'
          : 'You approved this, but Postern saw no confirmation and will not try again.'}{' '}
        Look on the site, then say what happened.
      </Notice>
      <dl class="facts">
        <Fact label="Cause" text={UNKNOWN_REASONS[reason] ?? reason.replaceAll('_', ' ')} />
        {commit && (
          <Fact
            label="Request"
            text={`${commit.method} ${commit.path}, ${commit.status ? `answered ${commit.status}` : 'not answered'}`}
          />
        )}
        {appeared && (
          <Fact label="Page showed">
            <strong>
              <Exact text={appeared} />
            </strong>
          </Fact>
        )}
      </dl>
      <hr />
      <ReadBack payload={payload} notes={notes} />
    </CardFrame>
  );
}
