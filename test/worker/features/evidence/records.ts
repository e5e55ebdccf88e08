import { randomText } from "../../../support/fakes.ts";
import type { Headers, TestTenant } from "../../../support/gateway.ts";

export const INJURY = "Herniated lumbar disc at L4-L5 confirmed by MRI, with sciatica down the left leg since March";
export const INCOME = "Gross salary of 85,000 a year from a logistics firm, with two missed mortgage payments";

export const injury = (more: object = {}) => ({
  id: "injury-1",
  content: INJURY,
  subject: "patient-a",
  purpose: "exercise_advice",
  ...more,
});
export const income = (more: object = {}) => ({
  id: "income-1",
  content: INCOME,
  subject: "patient-b",
  purpose: "exercise_advice",
  ...more,
});

/** A session that holds these pieces. */
export async function sessionWith(tenant: TestTenant, ...pieces: object[]) {
  const id = randomText(12);
  const register = (body: unknown, headers?: Headers) =>
    tenant.post(`/_weir/v1/sessions/${id}/evidence`, body, headers);
  for (const piece of pieces) {
    const response = await register(piece);
    if (!response.ok) throw new Error(await response.text());
  }
  const as = (purpose?: string, more?: Headers): Headers => ({
    "x-weir-session": id,
    ...(purpose && { "x-weir-purpose": purpose }),
    ...more,
  });
  return { id, register, as };
}

/** The uses of evidence in the record of the call that answered with these headers. */
export const usesOf = async (tenant: TestTenant, { headers }: { headers: globalThis.Headers }): Promise<any[]> =>
  (await tenant.recordOf({ headers } as Response)).evidence ?? [];

export const refsOf = async (tenant: TestTenant, ids: object) => (await tenant.admin("POST", "/refs", ids)).body;
