import { ms, race, report } from "../figures.ts";
import { answerChat, type Rig } from "./rig.ts";
import { answerAtOnce, eventsSaying } from "./streams.ts";
import { CANARY, chatBody, KB } from "./texts.ts";

let addresses = 0;
const newAddresses = (count: number): string =>
  Array.from({ length: count }, () => `guest${addresses++}@larkfield.example`).join(", ");

/** `prepare` sets up one size and gives the call to time. */
async function tenfold(
  what: string,
  size: number,
  prepare: (size: number) => Promise<() => Promise<number>>,
  rounds = 9,
): Promise<void> {
  const { small, large } = await race(rounds, { small: await prepare(size), large: await prepare(10 * size) }, 3);
  report(`10x the ${what}`, large / small, "x", `${ms(small)} to ${ms(large)}`, { atMost: 12 });
}

export async function scaling(rig: Rig): Promise<void> {
  const { texts } = rig;
  const time = async (...call: Parameters<Rig["viaWeir"]>): Promise<number> => (await rig.viaWeir(...call)).ms;

  await tenfold("body, from 400 KB", 400 * KB, async (size) => () => time(chatBody([texts.take(size).join("\n")])), 5);
  await tenfold("history, from 400 KB", 400 * KB, async (size) => {
    const history = texts.take(size);
    return () => time(chatBody([...history, ...texts.take(500)]), { session: `history ${size}` });
  });
  await tenfold("findings, from 1,000", 1000, async (size) => () => time(chatBody([newAddresses(size), CANARY])), 5);
  await tenfold("rules, from 100", 100, async (size) => {
    const rules = Array.from({ length: size }, (_, index) => ({
      id: `rule-${index}`,
      type: "code",
      pattern: `K${index.toString(36)}-\\d{6}`,
    }));
    const tenant = await rig.gateway.tenant({ rules });
    return () => time(chatBody(texts.take(100 * KB)), { tenant });
  });
  await tenfold(
    "vault, from 2,000 values",
    2000,
    async (size) => {
      const session = `vault ${size}`;
      await time(chatBody([newAddresses(size), CANARY]), { session });
      return () => time(chatBody(texts.take(2 * KB)), { session });
    },
    30,
  );
  await tenfold(
    "stream, from 5,000 events",
    20 * KB,
    async (size) => {
      const answer = answerAtOnce(eventsSaying(texts.take(size).slice(0, -1).join("\n")));
      return () => {
        rig.answer = answer;
        return time(chatBody([CANARY], true));
      };
    },
    5,
  );
  rig.answer = answerChat;
}
