import { expect, it } from "vitest";
import { expandSample } from "../../../shared/detect/samples.ts";
import { credentialName, secretInField } from "../../../shared/detect/secrets/fields.ts";

it.each([
  ["token", "api_key apiKey APIKEY X-Api-Key token accessToken Authorization aws_secret_access_key private_key 密钥"],
  ["password", "password newPassword DB_PASS passwd pwd client_secret secret passphrase password2 登录密码"],
  [undefined, "max_tokens nextPageToken progressToken eos_token key public_key token_type password_hint secret_name"],
  [undefined, "passenger bypass passport author has_password tokenizer keyword"],
])("credentialName gives %s for %s", (kind, names) => {
  for (const name of names.split(" ")) expect(credentialName(name), name).toBe(kind);
});

it.each([
  ["password", "«sunflower»"],
  ["password", "«blue heron tea»"],
  ["api_key", "«{{0-9a-f:32}}»"],
  ["authorization", "Bearer «{{A-Za-z0-9:24}}»"],
  ["authorization", "Basic «YW5hOnRpZGU=»"],
  ["cookie", "«theme=dark; sid={{A-Za-z0-9:24}}»"],
  ["password", "«$uperman»"],
  ["password", "$dbpass"],
  ["security_answer", "«Fluffy»"],
  ["pin", "«4471»"],
  ["password", "«Geheimnis42»"],
  ["password", "«geheim»"],
  ["password", "«Mein Geheimnis Bello»"],
  ["secret", "Geheimnis"],
  ["client_secret", "Segredo do cliente"],
  ["new_password", "Neues Passwort"],
  ["password", "Lösenord"],
  ["password", ""],
  ["password", "${DB_PASSWORD}"],
  ["password", "[SECRET_k3f9x2ab]"],
  ["password", "Password must be at least 8 characters"],
  ["pwd", "/home/ana/app"],
  ["token", "ETH"],
  ["api_key", "YOUR_API_KEY"],
  ["authorization", "Bearer <token>"],
  ["cookie", "chocolate chip"],
  ["page_token", "{{A-Za-z0-9:32}}"],
])("secretInField reads %s: %s", (field, template) => {
  const { text, spans } = expandSample(template);
  const finding = secretInField(text, { field });
  expect(finding && { start: finding.start, end: finding.end }).toEqual(spans[0]);
});

it("leaves a tool's definition alone", () => {
  expect(secretInField("sunflower", { field: "password", definition: true })).toBeUndefined();
});
