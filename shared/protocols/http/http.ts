import { messageOf, type Wire } from "../protocol.ts";

export const http: Wire = {
  credentialHeader: () => "authorization",
  error: (refusal, requestId) => ({ error: { code: refusal.code, message: messageOf(refusal), requestId } }),
};
