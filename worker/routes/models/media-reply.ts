import type { Outcome } from "../../../shared/features/audit/record.ts";
import type { CallContext } from "../../pipeline/context.ts";
import { finish, respond } from "../../pipeline/finish.ts";
import type { UpstreamCall } from "../../pipeline/upstream.ts";

export const isMedia = ({ ok, headers }: Response): boolean =>
  ok && /^(?:(?:audio|video|image)\/|application\/(?:octet-stream|binary))/i.test(headers.get("content-type") ?? "");

/**
 * Passes sound or video on. Such a body has no place for an error, and only a declared length shows a client that it was
 * cut off. So one of unknown length is held until it is whole.
 */
export async function relayMedia(call: CallContext, upstream: UpstreamCall, headers: Headers): Promise<Response> {
  const response = await upstream.response;
  const length = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  if (length === null) return respond(call, await upstream.withBody((bytes) => bytes), response.status, headers);
  const { readable, writable } = new FixedLengthStream(Number(length));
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
