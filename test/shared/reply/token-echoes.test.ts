import { expect, test } from "vitest";
import { TokenEchoes } from "../../../shared/reply/token-echoes.ts";

test("a token is taken out wherever the bytes are cut, and the rest is left as it is", () => {
  const bytes = Buffer.from('{"é":"tok/en-1234","b":"tok\\/en-1234","c":"tok/en"}\n\n');
  for (let cut = 0; cut <= bytes.length; cut++) {
    const echoes = new TokenEchoes(["tok/en-1234"]);
    const output = Buffer.concat([echoes.push(bytes.subarray(0, cut)), echoes.push(bytes.subarray(cut))]);
    expect(`${output}`).toBe('{"é":"[CREDENTIAL_REDACTED]","b":"[CREDENTIAL_REDACTED]","c":"tok/en"}\n\n');
  }
});
