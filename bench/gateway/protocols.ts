import { EVENT_STREAM, framesAsEvents } from "../../test/shared/protocols/drivers/frames.ts";
import { randomText } from "../../test/support/fakes.ts";
import { pieces } from "../../test/support/upstream.ts";
import { ms, race, report } from "../figures.ts";
import { FORMS, replyOf, SLOT } from "./forms.ts";
import { answerChat, type Rig } from "./rig.ts";
import { TOKEN_CHARS } from "./streams.ts";
import { KB } from "./texts.ts";

/** Each protocol against Chat, on text of the same size that no cache knows, in a session. */
export async function protocols(rig: Rig): Promise<void> {
  // As memory, a tool takes any text and pseudonymizes it, which is the same work as for a model.
  const tool = { sink: "memory", credential: { name: "PROVIDER_KEY" } };
  const upstreams = {
    mcp: { protocol: "mcp", ...tool },
    http: { protocol: "http", ...tool },
    bedrock: { protocol: "bedrock", credential: tool.credential },
    signed: { protocol: "bedrock", credential: { name: "AWS", as: "sigv4", region: "eu-central-1" } },
  };
  const tenant = await rig.gateway.tenant({ upstreams }, { AWS: `${randomText(20)}:${randomText(40)}` });
  const cutting = { cut: (text: string): string[] => pieces(text, TOKEN_CHARS) };

  for (const [size, requestChars, replyChars, rounds] of [
    ["2 KB", 2 * KB, 400, 200],
    ["100 KB", 100 * KB, 4000, 30],
  ] as const) {
    const text = "The harbour opens at nine, and the ferry leaves when it is full. ".repeat(replyChars / 65);
    for (const stream of [false, true]) {
      const forms = Object.entries(FORMS).filter(([, form]) => !stream || form.events);
      const contenders = forms.map(([name, form]) => {
        const said = { text: `${text}${SLOT}` };
        const reply = replyOf(form, said, stream ? cutting : undefined);
        const streamType = form.frame ? EVENT_STREAM : "text/event-stream";
        const call = async (round: number): Promise<number> => {
          rig.answer = (response, placeholder) =>
            response.setHeader("content-type", stream ? streamType : "application/json").end(reply(placeholder));
          const session = `${name} ${size} ${stream} ${Math.floor(round / 20)}`;
          const options = {
            tenant,
            path: form.path(stream),
            session,
            expected: form.isTool && "[EMAIL_",
            decode: framesAsEvents,
          };
          return (await rig.viaWeir(form.body(rig.texts.take(requestChars), stream), options)).ms;
        };
        return [name, call] as const;
      });
      const { Chat, ...others } = await race(rounds, Object.fromEntries(contenders));
      for (const [name, time] of Object.entries(others)) {
        report(
          `${name}, ${size}, ${stream ? "streamed" : "whole"}`,
          time / Chat,
          "x",
          `${ms(time)}, Chat ${ms(Chat)}`,
          { atMost: 1.5 },
        );
      }
    }
  }
  rig.answer = answerChat;
}
