export const siteCheckCalls = {};
