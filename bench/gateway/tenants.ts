import type { TestTenant } from "../../test/support/gateway.ts";
import { ms, race, report } from "../figures.ts";
import type { Rig } from "./rig.ts";
import { chatBody, KB } from "./texts.ts";

const TENANTS = 1000;
/** Long enough for a batch of audit records to be written within the turn of whoever caused it. */
const CALLS_PER_TURN = TENANTS;
const TURNS = 3;

/** Whole calls without a session, by one tenant and by each of a thousand in turn, on the same isolate. */
export async function tenants(rig: Rig): Promise<void> {
  const all: TestTenant[] = [];
  while (all.length < TENANTS) all.push(await rig.gateway.tenant());
  const callsBy = (callers: TestTenant[]) => async (): Promise<number> => {
    let total = 0;
    for (let call = 0; call < CALLS_PER_TURN; call++)
      total += (await rig.viaWeir(chatBody(rig.texts.take(2 * KB)), { tenant: callers[call % callers.length] })).ms;
    return total / CALLS_PER_TURN;
  };
  const { one, each } = await race(TURNS, { one: callsBy(all.slice(0, 1)), each: callsBy(all) }, 1);
  report(`2 KB calls by ${TENANTS} tenants in turn`, each / one, "x", `${ms(each)}; by one ${ms(one)}`, {
    atMost: 1.5,
  });
}
