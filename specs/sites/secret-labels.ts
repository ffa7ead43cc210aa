// Labels of fields, model-labelled: those that must stay unseen, and those that must stay readable and fillable.

const list = (text: string): string[] => text.split(/\s*[|\n]\s*/).filter(Boolean);

export const CODE_LABELS = list(`
Enter the 6-digit code | Enter the 6-digit code we sent you | Authentication code | Two-factor code | SMS code | Recovery code
PIN | Enter your PIN | Card PIN | Backup code | One-time password | 2FA code | Login code | Security code | OTP | Passcode
Enter the verification code that we sent to the phone number ending in 42 | Code from your authenticator app
Enter the code we sent you to confirm your order | Six-digit code | Access code | Two-step verification code
Bestätigungscode | Sicherheitscode | Einmalpasswort | 6-stelliger Code | TAN | SMS-Code | Wiederherstellungscode
Code de vérification | Code à 6 chiffres | Code de sécurité | Code reçu par SMS | Code à usage unique
Código de verificación | Código de 6 dígitos | Código de seguridad | Código de verificação | Código de segurança
Codice di verifica | Codice di sicurezza | Verificatiecode | Kod weryfikacyjny | Doğrulama kodu | Verifieringskod
Код подтверждения | Код из СМС | 確認コード | 認証コード | 暗証番号 | 验证码 | 驗證碼 | 인증번호 | رمز التحقق | सत्यापन कोड | Mã xác minh`);

export const PASSWORD_LABELS = list(`
Password | Current password | Passphrase | Passwort | Kennwort | Mot de passe | Contraseña | Senha | Wachtwoord | Hasło | Şifre
Пароль | パスワード | 密码 | 비밀번호 | كلمة المرور`);

export const CARD_LABELS = list(`
Card number | Credit card no. | Kartennummer | Kreditkartennummer | Numéro de carte | Número de tarjeta | Número do cartão
Numero della carta | Kaartnummer | Numer karty | Kart numarası | Номер карты | カード番号 | 卡号 | 카드 번호`);

export const CARD_CODE_LABELS = list(
  'CVC | CVV2 | Card security code | Kartenprüfnummer | Cryptogramme visuel | セキュリティコード',
);

export const PLAIN_LABELS = list(`
Postal code | ZIP code | Postcode | 5-digit ZIP code | Postleitzahl | Code postal | Código postal | CEP | Kod pocztowy | 郵便番号
Почтовый индекс | 邮政编码 | 우편번호 | Promo code | Promotion code | Discount code | Coupon code | Voucher code | Referral code
Enter the promo code we sent you | Enter your 6-digit promo code | Gutscheincode | Rabattcode | Code promo | Código de descuento
Codice sconto | Промокод | クーポンコード | Country code | Area code | Ländercode | Code pays | Código de país | Product code
Item code | SKU | Barcode | Artikelnummer | Code produit | 商品コード | Order number | Order ID | Order confirmation code
Bestellnummer | Numéro de commande | Número de pedido | Номер заказа | 注文番号 | Tracking number | Invoice number
Booking code | Sort code | Error code | Quantity | Password hint | Pin title | Name on card | Shipping notes`);
