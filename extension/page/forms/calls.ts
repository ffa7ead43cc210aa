export const formCalls = {};
