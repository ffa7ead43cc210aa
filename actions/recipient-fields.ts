// Apart from the schemas, so that page code can use it without loading zod.
export const RECIPIENT_FIELDS = ['to', 'cc', 'bcc', 'reply_to', 'followup_to'] as const;
export type RecipientField = (typeof RECIPIENT_FIELDS)[number];
