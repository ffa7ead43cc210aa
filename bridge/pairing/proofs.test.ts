import { expect, test } from 'vitest';
import { LIMITS } from '../../actions/limits.ts';
import { codeIdOf } from '../channel/opening.ts';
import { Proofs } from './proofs.ts';

const WRONG = { refusal: 'wrong' };

test('a proof expires after five minutes, and wrong guesses do not extend it', () => {
  const proofs = new Proofs();
  const { proof } = proofs.issue(0, 4100);
  expect(proofs.redeem('guess', LIMITS.proofMs - 1)).toEqual(WRONG);
  expect(proofs.redeem(proof, LIMITS.proofMs)).toEqual(WRONG);
  expect(proofs.forwardedPort(LIMITS.proofMs)).toBeUndefined();
  expect(proofs.redeem(proofs.issue(0).proof, LIMITS.proofMs - 1)).toHaveProperty('psk');
});

test('a proof may be typed in lower case, with spaces for its dashes', () => {
  const proofs = new Proofs();
  expect(proofs.redeem(` ${proofs.issue(0).proof.toLowerCase().replaceAll('-', ' ')}\n`, 0)).toHaveProperty('psk');
});

test('the limit on wrong guesses lifts after a minute', () => {
  const proofs = new Proofs();
  for (let guess = 0; guess < LIMITS.wrongProofs; guess++) expect(proofs.redeem('', 0)).toEqual(WRONG);
  expect(proofs.redeem('', 59_999)).toEqual({ refusal: 'too_many' });
  expect(proofs.redeem('', 60_000)).toEqual(WRONG);
});

test('a pairing code expires', () => {
  const proofs = new Proofs();
  const { psk } = proofs.redeem(proofs.issue(0).proof, 0) as { psk: Uint8Array };
  expect(proofs.findCode(codeIdOf(psk), LIMITS.codeMs - 1)).toBe(psk);
  expect(proofs.findCode(codeIdOf(psk), LIMITS.codeMs)).toBeUndefined();
});

test('a proof works once, and wrong guesses do not spoil it', () => {
  const proofs = new Proofs();
  const { proof } = proofs.issue(0);
  for (let guess = 0; guess <= LIMITS.wrongProofs; guess++) expect(proofs.redeem('', 0)).not.toHaveProperty('psk');
  expect(proofs.redeem(proof, 0)).toHaveProperty('psk');
  expect(proofs.redeem(proof, 60_000)).toEqual(WRONG);
});
