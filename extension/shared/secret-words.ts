// What the words around a field say of it, in the main languages. Patterns are written for `folded` text.

/** `certain` names a secret outright. `likely` does unless the field is `plain`. A bare `code` could be either. */
export type Wording = 'certain' | 'plain' | 'likely' | 'code' | 'none';

/** In lower case, without Latin accents, and with names such as `smsCode` or `sms_code` as words. */
export function folded(text: string): string {
  return text
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .normalize('NFKD')
    .replace(/(?<=\p{Script=Latin})\p{M}+/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/[ıł]/g, (letter) => (letter === 'ł' ? 'l' : 'i'))
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
}

/** `words` match whole. `parts` match anywhere, for compounds and for scripts that put no space between words. */
function either(words: string[], parts: string[] = []): RegExp {
  const whole = `(?<![\\p{L}\\p{N}])(?:${words.join('|')})(?!\\p{L})`;
  return new RegExp([whole, ...parts].join('|'), 'u');
}

const PASSWORD = either(
  [
    'pass ?(word|wd|phrase|code)|pwd',
    'mot de passe|contrasena|senha|palavra passe|parola( d ordine)?|haslo|sifre(niz)?|mat khau|kata sandi',
  ],
  [
    'passwort|kennwort|wachtwoord|losenord|adgangskode|salasana|пароль|パスワード|密码|密碼|비밀번호|पासवर्ड|كلمة (المرور|السر)',
  ],
);
const ABOUT_PASSWORD = /(word|phrase|code) ?(hint|reminder|policy|length|name|expiry|age|manager)/;

const OTHER_CARD = /^(your )?(loyalty|membership|library|rewards?|club) card (number|no)$/;

const PROOF = [
  'one ?time|single use|verification|verify|security|auth(entication|enticator)?|(two|2|multi|second) ?(factor|step)|[2mt]fa',
  'sms|text message|recovery|backup|emergency|scratch|log ?in|sign ?in',
].join('|');
const CODE = 'codes?|codigos?|codice|kode?|kodu?|код[аы]?';

const CERTAIN = either(
  [
    `[ht]?otp|(${PROOF})( app)? ?(codes?|pin|token)|(recovery|backup) (key|phrase)|seed phrase|[2m]fa$`,
    'cv[vcn] ?2?|csc|(card|cc) ?(number|num|no|nr|verification( value| number)?|security|code|pin)',
    `(${CODE}|clave|chave) (de |di |d |da )?(verifi\\w+|s[ei][cg]ur\\w+|aut\\w?enti\\w+|recupe\\w+|secours|respaldo|backup|connexion|sms|(a |un solo |)(usage unique|uso( unico)?)|monouso)`,
    'cryptogramme|(numero|no?) (de |da |do |della |di )?(la |votre |tu |su |seu )?(carte|tarjeta|cartao|carta)(?! d identit| di identit)',
    'kod (weryfikacyjny|sms|jednorazowy|bezpieczenstwa|odzyskiwania|zapasowy|uwierzytelni\\w+)|numer karty',
    '(dogrulama|guvenlik|onay|kurtarma) kodu\\w*|kart numarasi|kode (verifikasi|keamanan)|nomor kartu|ma xac (minh|thuc|nhan)|so the',
    '[mp]?tan (code|nummer|eingeben)|(sms|push|chip|photo|m) ?tan',
  ],
  [
    '(bestae?tigungs|sicherheits|verifizierungs|verifikations|authentifizierungs|wiederherstellungs|einmal|anmelde|freigabe) ?(code|schlussel)',
    'karten ?(nummer|nr|pru)|prufnummer|prufziffer|geheimzahl|(verificatie|beveiligings|bevestigings|herstel|inlog)code|kaartnummer',
    '(verifierings|sakerhets|engangs|bekreftelses|sikkerhets)kod|kortnummer',
    'код (подтверждения|підтвердження|безопасности|восстановления|из (sms|смс))|(проверочный|одноразовый|резервный|смс|sms|пин) код|номер (банковской )?карт',
    '(確認|認証|セキュリティ|ワンタイム|リカバリー?|バックアップ)コード|認証番号|暗証番号|カード番号',
    '验证码|驗證碼|校验码|安全码|安全碼|动态码|恢复码|卡号|卡號|인증 ?(번호|코드)|보안 ?코드|복구 ?코드|카드 ?번호',
    'رمز (التحقق|الأمان|التأكيد)|رقم البطاقة|सत्यापन कोड|ओटीपी|कार्ड (नंबर|संख्या)',
  ],
);

const PLAIN = either(
  [
    'post(al)? ?code|postale?|zip ?(code)?|plz|cep|cap|country|area|dial(l?ing)?|region|state|language|currency|airport',
    'promo\\w*|coupon|discount|voucher|offer|gift|referral|invit\\w+|campaign|cupo[mn]|descuento|desconto|sconto|reduction|rabatowy|indirim',
    'product|item|article|sku|part|model|serial|bar ?code|ean|upc|gtin|isbn|imei|produ(it|cto|to)|prodotto|pays|pais|paese|pocztowy|posta',
    'order|invoice|tracking|shipment|parcel|booking|reservation|reference|ticket|commande|pedido|ordine|factur[ae]|zamowienia|siparis',
    'sort|bank|branch|swift|bic|tax|vat|error|status|source|hs|tariff|colou?r|course|project|customer|employee|phone number|date|year',
  ],
  [
    'postleitzahl|gutschein|rabatt|aktions|lander|vorwahl|artikel|produkt|bestell|auftrags|rechnungs|sendungs|kunden|kortings|landcode',
    'индекс|промо|купон|стран|товар|артикул|заказ|郵便|クーポン|プロモ|商品|注文|国番号|邮政|邮编|郵遞|优惠|折扣|国家|产品|订单|우편|쿠폰|국가|상품|주문',
  ],
);

const LIKELY = either(
  [
    '(\\d+|four|five|six|seven|eight) ?(digit|character) (\\w+ )?(code|pin)|(confirmation|access|activation|authori[sz]ation|secret|email|unlock) ?code',
    '^(verification|authenticator( app)?|two factor)$|(\\d+|four|five|six|seven|eight) digits (from|in|sent|shown|we)',
    'code (that |which )?(we|was|you|sent|from|shown|generated|displayed|received|in your)|(sent|texted|emailed) (you )?(a|an|the) (\\w+ ){0,3}code',
    'm?pin(?! (title|name|label|colou?r|location|description|note|link|to|it|this|a|board|count|type|pitch))( ?code)?|nip$|^tan$',
    `(${CODE}) (a|de|di|da) (\\d|six|seis|sei|quatre) (chiffres|digitos|cifre)|(${CODE}) (de |di |d )?(confirma\\w+|conferma|acces\\w*|acesso|secret\\w?|recu|envoye|enviado|recibido|inviato|confidentiel)`,
    '(\\d ?|sechs|vier)(stellig\\w*|cijferige) code|(zugangs|aktivierungs|toegangs)code',
  ],
  ['\\d ?(значный код|桁のコード|位.{0,2}码|자리 코드)'],
);

const BARE_CODE = new RegExp(
  `^((please )?(enter|type|input|your|the|ihr|den|votre|le|tu|el|il|o|saisissez|entrez|introduce|ingresa|inserisci|digite|введите) )*(${CODE}|token|コード|코드|代码|digits?)( here| eingeben| input)?( ?\\d+)?$`,
  'u',
);

const SIGN_IN = either(
  [
    '(two|2|multi|second) ?(factor|step)|[2m]fa|authenticator|verif\\w+|check your (phone|e?mail|inbox)|confirm (it s you|your identity)',
    'zwei ?(faktor|stufige|schritt)|deux (facteurs|etapes)|dos (pasos|factores)|due (fattori|passaggi)|duas etapas',
  ],
  ['bestatigen sie|двухфактор|二段階|2段階|两步验证|2단계'],
);

const PART_OF_ADDRESS = either(['city|state|district|locality|address|street|landmark']);

/** Past this, a label is a question or a sentence, and may be about a password without asking for one. */
const LONGEST_PASSWORD_LABEL = 40;
const ASKS_FOR_PASSWORD = /^(please )?(re ?)?(enter|type|confirm|choose) (\w+ ){0,2}pass/;
const LONGEST_TEXT = 300;
const TEXTS_REMEMBERED = 5000;
const known = new Map<string, Wording>();

function judge(text: string): Wording {
  const isLabel = text.length < LONGEST_PASSWORD_LABEL || ASKS_FOR_PASSWORD.test(text);
  if (ABOUT_PASSWORD.test(text)) return 'none';
  if (OTHER_CARD.test(text)) return 'plain';
  if (CERTAIN.test(text) || (isLabel && PASSWORD.test(text))) return 'certain';
  const [plain, likely] = [PLAIN.exec(text), LIKELY.exec(text)];
  // The first that is named is what the field is for: "the code we sent, to confirm your order".
  if (likely && (!plain || likely.index + likely[0].length <= plain.index)) return 'likely';
  if (plain) return 'plain';
  return BARE_CODE.test(text) ? 'code' : 'none';
}

/** Of a label, a placeholder, a field's name, or the sentence above a field. */
export function wordingOf(text: string): Wording {
  if (!text) return 'none';
  // The fields of a long list differ only in their numbers.
  const start = text
    .trimStart()
    .slice(0, LONGEST_TEXT)
    .replace(/\d{2,}/g, '00');
  if (known.size === TEXTS_REMEMBERED) known.clear();
  const wording = known.get(start) ?? judge(folded(start));
  known.set(start, wording);
  return wording;
}

/** Whether a heading or a sentence is that of a step which proves who is signing in. */
export function isAboutSignIn(text: string): boolean {
  return (
    ['certain', 'likely'].includes(wordingOf(text)) || SIGN_IN.test(folded(text.trimStart().slice(0, LONGEST_TEXT)))
  );
}

/** In India a "PIN code" is a postal code. `around` names the other fields of its form. */
export function isPostalPin(text: string, around: () => string): boolean {
  return /\bpin ?code\b/.test(folded(text)) && PART_OF_ADDRESS.test(folded(around()).replace(/e ?mail address/g, ''));
}
