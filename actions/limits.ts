const KB = 1024;
const MB = 1024 * KB;
const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

/**
 * The limits that a caller or the owner can run into. `docs/limits.md` is generated from the comments. Timings that
 * only tune one module stay in that module.
 */
export const LIMITS = {
  /** A command's whole life. Past it the browser's connection closes. */
  commandMs: 32 * SECOND,
  /** The longest that a call waits. No input starts after it. */
  callMs: 25 * SECOND,
  /** `wait`, unless `timeout_ms` says otherwise. */
  waitMs: 10 * SECOND,
  /** How much sooner the extension ends a call, so that its answer arrives in time. */
  replyMarginMs: 500,
  /** How long a call waits for a paired browser, after the bridge starts or the link drops. */
  reconnectMs: 5 * SECOND,
  /** Between the extension's signs of life. Chrome stops a worker that is idle for 30 seconds. */
  keepAliveMs: 20 * SECOND,
  /** A handshake, from connecting to the first authenticated message. */
  handshakeMs: 10 * SECOND,
  /** A pairing proof's life. */
  proofMs: 5 * MINUTE,
  /** A pairing code's life. */
  codeMs: 10 * MINUTE,
  /** How long the same call can pick up the owner's answer. */
  answerMs: 10 * MINUTE,
  /** "Allow for 1 hour" and "Read for 1 hour". */
  grantMs: HOUR,
  /** How long a send waits for the owner. */
  approvalMs: 24 * HOUR,
  /** How long a send waits for the site's acknowledgement, from the click or from the answer to its request. */
  acknowledgementMs: 15 * SECOND,
  /** How long a send waits for the answer to its request. */
  commitMs: 2 * MINUTE,
  /** How long after its last action a tab keeps the debugger. */
  debuggerIdleMs: 45 * SECOND,
  /** How long after its last use a group of agents' own tabs is dissolved. The tabs stay held. */
  groupIdleMs: MINUTE,
  /** How long an action waits for the requests that it set off. */
  settleMs: 3 * SECOND,
  /** How long a page that is already readable may go on loading before its snapshot is taken. */
  lateLoadMs: 3 * SECOND,
  /** How long a moving target has to come to rest. */
  restMs: 5 * SECOND,
  /** How long an approval warns that the same thing was already sent. */
  repeatWarningMs: 7 * 24 * HOUR,
  /** How long the Outbox keeps a send's text, and the activity list the names of controls. */
  outboxMs: 30 * 24 * HOUR,
  /** How long `download` waits for a file once the page has gone quiet. */
  downloadMs: 5 * SECOND,
  /** How long a downloaded file is kept. Files that the owner staged never expire. */
  downloadLifeMs: 24 * HOUR,
  /** Turning a file into text. */
  parseMs: 20 * SECOND,
  /** A shared page's life. */
  shareMs: 24 * HOUR,
  /** A copilot agent's start. */
  copilotStartMs: MINUTE,
  /** How long a stopped copilot agent has to wind down before it is ended. */
  copilotStopMs: 3 * SECOND,
  /** How long a finished copilot conversation is kept. */
  copilotArchiveMs: 30 * 24 * HOUR,

  /** A snapshot or `read`, unless `max_bytes` says otherwise. */
  snapshotBytes: 16 * KB,
  /** The greatest `max_bytes`. */
  maxSnapshotBytes: 4 * MB,
  /** One file. */
  fileBytes: 25 * MB,
  /** All the files of one call. */
  filesBytes: 50 * MB,
  /** One agent's downloaded files. Past it the oldest go. */
  downloadsBytes: 250 * MB,
  /** The memory of the process that turns a file into text. */
  parseBytes: 768 * MB,
  /** A picture from `screenshot` or `read`, so that its result stays under 1 MiB. A larger one is scaled down. */
  pictureBytes: 700 * KB,
  /** The text of one MCP result, as a JSON string. See [results](tools.md#results) for when it applies. */
  resultBytes: 36 * KB,
  /** One part of a shared page. */
  sharePageBytes: 28 * KB,
  /** One channel message, after its frames are joined. */
  messageBytes: 72 * MB,
  /** Nesting in one message. */
  messageDepth: 32,
  /** Values in one message. */
  messageItems: 1_000_000,
  /** The body of a request to the pairing page. */
  pairBodyBytes: KB,
  /** A field's value, or a message's body. */
  valueChars: 1_000_000,
  /** The text of one file. */
  fileTextChars: 30_000_000,
  /** A URL. */
  urlChars: 16_384,
  /** A subject, a reason, a text to find or wait for, or one string of recipients. */
  phraseChars: 4000,
  /** The name of an agent, a browser or a file, or an idempotency key. */
  nameChars: 200,
  /** A site profile file. */
  profileBytes: 256 * KB,
  /** The text around a form's control that a seal covers. */
  formContextChars: 4000,
  /** A shared page. */
  shareChars: 120_000,
  /** A prompt to a copilot. */
  copilotPromptChars: 20_000,
  /** One entry of a copilot conversation. */
  copilotEntryChars: 100_000,

  /** Files in one call. */
  files: 20,
  /** Downloaded files kept for one agent. */
  downloads: 200,
  /** Fields in one `fill`. */
  fields: 200,
  /** Lines of Markdown that a Quill editor is given at once. Its time for a paste grows with their square. */
  quillMarkdownLines: 2000,
  /** Entries in each of `to`, `cc` and `bcc`. */
  recipients: 500,
  /** Connections that have not authenticated yet. One more closes the oldest. */
  strangers: 256,
  /** Wrong proofs in a minute, after which a wrong one gets 429. The right one still works. */
  wrongProofs: 5,
  /** Unanswered requests on one connection. */
  requestsInFlight: 1024,
  /** Late results that an agent is told of in one call. */
  lateResults: 20,
  /** Commands waiting on one tab. */
  queuedPerTab: 64,
  /** Tabs that one agent holds in one browser. */
  tabsPerAgent: 50,
  /** Unanswered requests from one agent, sends and sites apart. */
  requestsPerAgent: 5,
  /** Unanswered requests from all agents, sends and sites apart. */
  requests: 20,
  /** Sends from one agent that wait for the owner. */
  waitingSendsPerAgent: 20,
  /** Sites on the card that asks to allow them. */
  requestedSites: 25,
  /** Unsent seals kept for one tab. */
  sealsPerTab: 10,
  /** Sends that `receipts` lists. Older ones are found by key. */
  listedReceipts: 50,
  /** Imported site profiles. */
  profiles: 100,
  /** Fields in a sealed form, hidden ones included. */
  formFields: 2000,
  /** Shared pages kept. */
  shares: 50,
  /** Entries kept of one copilot conversation. */
  copilotEntries: 500,
  /** Copilot agent processes at once. */
  copilotAgents: 8,
  /** Journal entries kept. Send receipts are never pruned. */
  journalEntries: 50_000,
} as const;
