import assert from "node:assert/strict";
import { ms, race, report } from "../figures.ts";
import { startLiteLlm } from "../peers/litellm.ts";
import { PEER_PYTHON } from "../peers/peers.ts";
import { post } from "./client.ts";
import { CHAT_PATH, type Rig } from "./rig.ts";
import { chatBody, KB } from "./texts.ts";

/** Its email check wants a real top-level domain, which the usual canary lacks. */
const EMAIL = "odile.varga@example.com";

/** Weir against LiteLLM with Presidio, on the same calls. */
export async function peer(rig: Rig): Promise<void> {
  if (!PEER_PYTHON) return console.log("  Skipped: WEIR_PEER_PYTHON is not set. See docs/performance.md.");
  const liteLlm = await startLiteLlm(PEER_PYTHON, rig.upstreamUrl);
  const { answer } = rig;
  rig.answer = (response, placeholder, body) => {
    assert.ok(!body.includes(EMAIL), "An email address was not hidden");
    return answer(response, placeholder, body);
  };
  const compare = async (what: string, rounds: number, textsOf: () => string[]): Promise<void> => {
    let texts: string[] = [];
    const withEmail = (): string => chatBody([`I am ${EMAIL}`, ...texts]);
    const times = await race(
      rounds,
      {
        direct: async () => {
          texts = textsOf();
          return (await rig.direct(chatBody(texts))).ms;
        },
        weir: async () => (await rig.viaWeir(withEmail(), { session: `${rounds}` })).ms,
        other: async () => {
          const reply = await post({
            url: liteLlm.url + CHAT_PATH,
            body: withEmail(),
            headers: { authorization: `Bearer ${liteLlm.key}` },
          });
          assert.equal(reply.status, 200, reply.text());
          return reply.ms;
        },
      },
      2,
    );
    const [weir, other] = [times.weir - times.direct, times.other - times.direct];
    report(what, other / weir, "x", `LiteLLM adds ${ms(other)}, Weir ${ms(weir)}`, { atLeast: 2 });
  };
  try {
    await compare("Times faster on a 2 KB call", 40, () => rig.texts.take(2 * KB));
    const history = rig.texts.take(95 * KB);
    await compare("The same on a turn of a 100 KB conversation", 3, () => {
      history.push(rig.texts.take(500).join(" "));
      return history;
    });
  } finally {
    liteLlm.stop();
  }
}
