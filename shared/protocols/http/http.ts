import { messageOf, type Protocol } from "../protocol.ts";

export const http: Protocol = {
  credentialHeader: () => "authorization",
  error: (refusal, requestId) => ({ error: { code: refusal.code, message: messageOf(refusal), requestId } }),
};
