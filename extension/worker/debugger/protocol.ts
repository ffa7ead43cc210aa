// The few DevTools events and answers that Postern reads.

export interface CdpEvents {
  'Page.javascriptDialogOpening': {
    url: string;
    message: string;
    defaultPrompt?: string;
    type: 'alert' | 'confirm' | 'prompt' | 'beforeunload';
  };
  'Page.javascriptDialogClosed': { result: boolean };
  'Page.fileChooserOpened': { frameId: string; mode: 'selectSingle' | 'selectMultiple'; backendNodeId?: number };
  'Page.frameRequestedNavigation': { frameId: string; disposition: string };
  'Page.frameNavigated': { frame: { parentId?: string } };
  'Page.windowOpen': { url: string };
  'Network.requestWillBeSent': { requestId: string; type?: string };
  'Network.responseReceived': { requestId: string; type: string; response: { url: string; status: number } };
  'Network.loadingFinished': { requestId: string };
  'Network.loadingFailed': { requestId: string };
  'Fetch.requestPaused': { requestId: string; frameId: string; request: { method: string } };
  'Target.attachedToTarget': { sessionId: string; targetInfo: { url: string } };
  'Target.detachedFromTarget': { sessionId: string };
  'Inspector.targetCrashed': object;
}

export type CdpEvent = {
  [Method in keyof CdpEvents]: {
    chromeId: number;
    /** Set when it comes from a frame that runs in a process of its own. */
    sessionId?: string;
    method: Method;
    params: CdpEvents[Method];
  };
}[keyof CdpEvents];

export interface NavigationHistory {
  currentIndex: number;
  entries: { id: number; url: string; transitionType: string }[];
}
