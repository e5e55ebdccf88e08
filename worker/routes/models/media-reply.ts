import type { Outcome } from "../../../shared/features/audit/record.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { finish } from "../../pipeline/finish.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";

export const isMedia = ({ ok, headers }: Response): boolean =>
  ok && /^(?:(?:audio|video|image)\/|application\/(?:octet-stream|binary))/i.test(headers.get("content-type") ?? "");

/** Passes sound or video on as it arrives. Such a body has no place for an error, so a failure breaks the connection. */
export function relayMedia(call: CallContext, upstream: UpstreamCall, response: Response, headers: Headers): Response {
  const { readable, writable } = new IdentityTransformStream();
  const writer = writable.getWriter();
  const copy = async (): Promise<Outcome> => {
    try {
      for await (const bytes of response.body ?? []) {
        upstream.heard();
        await writer.write(bytes).catch(() => call.client.noteLeft());
      }
      upstream.done();
      await writer.close();
      return "completed";
    } catch (error) {
      const refusal = upstream.failure().because(error);
      if (call.client.hasLeft) return "abandoned";
      call.recorder.refused(refusal);
      await writer.abort(refusal);
      return "cut_off";
    }
  };
  call.background.waitUntil(copy().then((outcome) => finish(call, outcome, response.status)));
  return new Response(readable, { status: response.status, headers: call.recorder.stamp(headers) });
}
