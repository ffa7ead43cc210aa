/** What a profile could lean on. As `without`, each loses its last part: a class, an ID or an attribute. */
export const GMAIL_HOOKS = `
  meta[name=og-profile-acct] meta[content] a[href*=SignOutOptions][aria-label] a[aria-label][href]
  [role=dialog] [role=region] .M9 .I5 .ip .adB form.bAs .T-I-KE .L3
  input[name=composeid] input[name=draft] input[name=rt] input[name=rm] input[name=subject] input[name=from] input[name=uet]
  div[name=to] div[name=cc] div[name=bcc] .anm input[role=combobox] input[peoplekit-id]
  [role=option] [role=option][data-hovercard-id] [data-name] .afX .az9 .aoD .hl .az7 .pE .pB [role=menuitem][value]
  input[name=subjectbox] [g_editable] [role=textbox] textarea.Ak
  .gmail_signature [data-smartmail] .gmail_signature_prefix .gmail_quote .ajR .jKzJCd .h7 [data-message-id]
  input[name=Filedata] .dL .vI .vJ .dO .vq [role=progressbar]
  .aoO .T-I-atl .T-I .gU .Up .Uo .hG [aria-haspopup] [selector=scheduledSend] .oh .Ha [role=button] [role=link]
  .b8 [role=alert] .vh .bAq .bAp #link_undo #link_vsm
  [role=main] .zA [act] [gh] .J-M .J-LC .J-JK .ams .bkH .bkI .bkG .DILLkc .Wsq5Cf [data-action-type] .bra .brb .a3s [role=alertdialog]
`
  .trim()
  .split(/\s+/);
