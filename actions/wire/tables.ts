import { coreFromAgent } from './agent.ts';
import { coreFromBrowser, coreToBrowser } from './browser.ts';
import { sendsFromAgent, sendsFromBrowser, sendsToBrowser } from './sends.ts';
import { sharingFromAgent, sharingFromBrowser, sharingToAgent, sharingToBrowser } from './sharing.ts';
import { siteCheckFromAgent, siteCheckToBrowser } from './site-check.ts';

/** Every request on the channel, by direction. A connection's role decides which tables it has. */
export const TO_BROWSER = { ...coreToBrowser, ...sendsToBrowser, ...sharingToBrowser, ...siteCheckToBrowser };
export const FROM_BROWSER = { ...coreFromBrowser, ...sendsFromBrowser, ...sharingFromBrowser };
export const TO_AGENT = { ...sharingToAgent };
export const FROM_AGENT = { ...coreFromAgent, ...sendsFromAgent, ...sharingFromAgent, ...siteCheckFromAgent };

export type ToBrowser = typeof TO_BROWSER;
export type FromBrowser = typeof FROM_BROWSER;
export type ToAgent = typeof TO_AGENT;
export type FromAgent = typeof FROM_AGENT;
