import { CircleQuestionMark, ClipboardCheck, type LucideIcon, Mail, MessageSquare } from 'lucide-preact';
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Payload } from '../../../actions/payload.ts';
import { UNKNOWN_REASONS } from '../../../actions/reasons.ts';
import type { OrphanCard, SendCard, UnsettledCard } from '../../shared/view.ts';
import { Exact, Host, Notice } from '../common/text.tsx';
import { toast } from '../common/toast.tsx';
import { request } from '../common/worker.ts';
import { BatchContext, CardEnd, Tick } from './batch.tsx';
import { type AnswerButton, CardFrame, type CardSlot } from './card-frame.tsx';
import { cautionsFor } from './cautions.ts';
import { OwnersChanges } from './changes.tsx';
import { Fact } from './facts.tsx';
import { ObstacleNotice, obstacleTo } from './obstacles.tsx';
import { proofFor } from './outcome-words.ts';
import { LikeMessage, ReadBack } from './read-back.tsx';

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

async function takeEdit(id: string): Promise<void> {
  if (!(await request('takeEdit', { id }))) toast('good', 'The draft reads as it did before.');
}

function answersTo({ id, digest, isEdited }: SendCard, isUnavailable: boolean): AnswerButton[] {
  const deny = (note?: string): Promise<void> => request('answerSend', { id, digest, approve: false, note });
  const approve = (): Promise<void> => request('answerSend', { id, digest, approve: true });
  return [
    { label: 'Deny', takesNote: true, give: deny, told: 'Denied. Nothing was sent.' },
    isEdited
      ? { label: 'Use my changes', isPrimary: true, isUnavailable, give: () => takeEdit(id) }
      : { label: 'Approve and send', isPrimary: true, isUnavailable, give: approve },
  ];
}

export function SendRequest({ card, slot: { view, slot } }: { card: SendCard; slot: CardSlot }): VNode {
  const { id, payload, notes, warnings, isEdited, original } = card;
  const batch = useContext(BatchContext);
  const model = slot.card.likeId ? batch?.models.get(id)?.payload : undefined;
  const cautions = [...warnings, ...cautionsFor(payload, notes)];
  const obstacle = obstacleTo(view, card);
  const answers = answersTo(card, obstacle !== undefined);
  const tick = (
    <>
      <CardEnd card={card} end="bottom" />
      <Tick card={card} revision={slot.revision} />
    </>
  );
  return (
    <CardFrame icon={iconOf(payload)} where={<Sender payload={payload} />} answers={answers} tick={tick}>
      <CardEnd card={card} end="top" />
      {cautions.length > 0 && (
        <Notice tone="warn">
          {cautions.map((caution) => (
            <p key={caution}>
              <Exact text={caution} />
            </p>
          ))}
        </Notice>
      )}
      {original && <OwnersChanges original={original} payload={payload} />}
      {model && payload.type === 'SendExternal' ? (
        <LikeMessage message={payload} notes={notes} model={model} />
      ) : (
        <ReadBack payload={payload} notes={notes} marks={batch?.marks.get(id)} />
      )}
      {isEdited && (
        <Notice tone="warn">
          You have changed this on the site, so what is shown here is out of date. Postern can read your version, and
          show it to you before anything goes.
        </Notice>
      )}
      {obstacle && <ObstacleNotice obstacle={obstacle} />}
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
  const { proves, doesNot } = proofFor(payload);
  return (
    <CardFrame icon={CircleQuestionMark} where={<Sender payload={payload} />} answers={answers}>
      <Notice tone="warn">
        {reason === 'by_hand'
          ? 'You may have sent this yourself, so Postern will not send it.'
          : 'You approved this, but Postern saw no confirmation and will not try again.'}{' '}
        It may well have gone. Find out, then say what happened: if you say that it did not go, it may be sent a second
        time.
      </Notice>
      <dl class="facts">
        <Fact label="Proves that it went">{proves}</Fact>
        <Fact label="Proves nothing">{doesNot}</Fact>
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
