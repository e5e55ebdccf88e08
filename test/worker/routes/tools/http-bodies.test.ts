import { Document, Packer, Paragraph } from "docx";
import { describe, expect, test } from "vitest";
import { placeholdersIn, randomText } from "../../../support/fakes.ts";
import { useGateway } from "../../../support/gateway.ts";
import { cleared, EMAIL, FORM, withTool } from "./support.ts";

const gateway = useGateway();

describe("forms of a request", () => {
  const AWKWARD = `A&B=<x> "q", 50%/?#\n中`;
  const declared = { actions: { field: "allow" }, results: { fields: { "$.label": "pseudonymize" } } };

  test("a restored value stays text wherever it goes", async () => {
    const { send, post, result } = await withTool(gateway, declared);
    const { label } = await result({ label: AWKWARD });
    const { upstream } = gateway;
    const encoded = encodeURIComponent(label);

    // The agent sees the quotes and the line break, and escapes them as it would in the value.
    await send("GET", `/crm/a/${encoded}/b?x=1&q=${encoded}`, undefined, { "x-label": label.replace("\n", " ") });
    expect(upstream.last.url).toBe(`/a/${encodeURIComponent(AWKWARD)}/b?x=1&q=${encodeURIComponent(AWKWARD)}`);
    expect(upstream.last.headers["x-label"]).toBe(`A&B=<x> "q", 50%/?# %E4%B8%AD`);
    await send("POST", "/crm/a", `x=1&q=${encoded}`, FORM);
    expect(Object.fromEntries(new URLSearchParams(upstream.last.body))).toEqual({ x: "1", q: AWKWARD });
    await post("/crm/a", { inner: JSON.stringify({ q: label }) });
    expect(JSON.parse(upstream.last.json.inner).q).toBe(AWKWARD);
    await send("POST", "/crm/a", `<a b="${label.replaceAll('"', "&#34;")}"/>`, { "content-type": "application/xml" });
    expect(upstream.last.body).toBe(`<a b="A&#38;B=&#60;x&#62; &#34;q&#34;, 50%/?#\n中"/>`);
    await send(
      "POST",
      "/crm/a",
      `1,${placeholdersIn(label)[1]},${placeholdersIn(label)[2]},"x ${label.replaceAll('"', '""')}"`,
      { "content-type": "text/csv" },
    );
    const cell = AWKWARD.replaceAll('"', '""');
    expect(upstream.last.body).toBe(`1,q,", 50%/?#","x ${cell}"`);
    await send("POST", "/crm/a", `See ${label}.`);
    expect(upstream.last.body).toBe(`See ${AWKWARD}.`);
  });

  test("path, query, headers, keys and every kind of body are read", async () => {
    const { send, post } = await withTool(gateway);
    const encoded = encodeURIComponent(EMAIL);
    const replies = await Promise.all([
      send("GET", `/crm/users/${encoded}`),
      send("GET", `/crm/users?q=${encoded}`),
      send("GET", "/crm/users", undefined, { "x-customer": EMAIL }),
      post("/crm/users", { [EMAIL]: 1 }),
      send("POST", "/crm/users", `q=${encoded}`, FORM),
      send("POST", "/crm/users", `<q>${EMAIL.replace("@", "&#64;")}</q>`, { "content-type": "text/xml" }),
      send("POST", "/crm/users", `{"a":1}\n{"q":"${EMAIL}"}`, { "content-type": "application/x-ndjson" }),
      send("POST", "/crm/users", new TextEncoder().encode(EMAIL), { "content-type": "application/octet-stream" }),
    ]);
    expect(replies.map(({ status }) => status)).toEqual(Array(8).fill(403));
    expect(gateway.upstream.received).toEqual([]);
  });

  test("the headers of ordinary clients are not taken for personal data", async () => {
    const { send } = await withTool(gateway);
    const agents = [
      "Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/120.0.0.0 Safari/537.36",
      "python-httpx/0.27.0",
      "claude-code/2.1.0 (cli)",
    ];
    for (const agent of agents) {
      const headers = {
        "user-agent": agent,
        "accept-language": "en-GB,en;q=0.9",
        "idempotency-key": "order-7731-retry",
      };
      expect(
        (await send("GET", "/crm/v2/orders/7731?since=2026-01-05&limit=50", undefined, headers)).status,
        agent,
      ).toBe(200);
    }
  });

  test("what cannot be read is refused, and media passes only where allowed", async () => {
    const { tenant, send, post } = await withTool(
      gateway,
      {},
      { upstreams: { files: { protocol: "http", media: "allow" } } },
    );
    const image = [new Uint8Array([0x89, 0x50, 0, 0xff]), { "content-type": "image/png" }] as const;
    const multipart = new FormData();
    multipart.set("photo", new File([image[0]], "a.png", { type: "image/png" }));
    expect((await send("PUT", "/crm/a", ...image)).status).toBe(415);
    expect((await post("/crm/a", { photo: `data:image/png;base64,${randomText(80)}` })).status).toBe(415);
    expect((await post("/crm/a", '{"a":')).status).toBe(400);
    expect((await send("POST", "/crm/a", multipart)).status).toBe(415);
    expect((await send("POST", "/files/a", image[0], { "content-type": "text/plain" })).status).toBe(415);
    expect(gateway.upstream.received).toEqual([]);
    expect(await tenant.recordOf(await send("PUT", "/files/a", ...image))).toMatchObject({ status: 200, unscanned: 1 });
  });
});

describe("a multipart body", () => {
  const received = () => {
    const { body, headers } = gateway.upstream.last;
    return new Response(body, { headers: { "content-type": headers["content-type"] as string } }).formData();
  };
  const formOf = (fields: Record<string, string | File>) => {
    const form = new FormData();
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    return form;
  };

  test("has its fields, files and their names restored where they are cleared, and its tokens dropped", async () => {
    const clearances = { "$.mail.to": cleared.actions, "$.list": cleared.actions };
    const { send, result } = await withTool(gateway, { arguments: clearances });
    const { email } = await result({ email: EMAIL });
    const list = new File([`n,email\n1,${email}\n`], `${email} list.csv`, { type: "text/csv" });
    const reply = await send("POST", "/crm/send", formOf({ "mail[to]": email, api_key: "abc", empty: "", list }));
    const form = await received();
    const file = form.get("list") as File;
    expect([[...form.keys()], form.get("mail[to]")]).toEqual([["mail[to]", "empty", "list"], EMAIL]);
    expect([file.name, file.type, await file.text()]).toEqual([
      `${EMAIL} list.csv`,
      "text/csv",
      `n,email\n1,${EMAIL}\n`,
    ]);
    expect(reply.headers.get("x-weir-dropped")).toBe("api_key");

    gateway.upstream.received = [];
    for (const fields of [{ cc: email }, { other: new File([EMAIL], "a.txt") }, { other: new File([], EMAIL) }])
      expect((await send("POST", "/crm/send", formOf(fields))).status).toBe(403);
    expect(gateway.upstream.received).toEqual([]);
  });

  test("a document is read, in a part or as the whole body, even where media may pass", async () => {
    const { send } = await withTool(gateway, { media: "allow", actions: { email: "mask" } });
    const bytes = await Packer.toBuffer(new Document({ sections: [{ children: [new Paragraph(`Ask ${EMAIL}`)] }] }));
    for (const body of [formOf({ file: new File([bytes], "a.docx") }), bytes]) {
      const reply = await send("POST", "/crm/files", body);
      expect([reply.status, reply.headers.get("x-weir-findings")]).toEqual([200, expect.stringContaining("email=1")]);
    }
  });

  test("a CSV keeps its byte order mark, and a part that holds a request is refused", async () => {
    const { send } = await withTool(gateway);
    await send("POST", "/crm/a", formOf({ list: new File(["\ufeffa,b\n"], "a.csv", { type: "text/csv" }) }));
    expect(gateway.upstream.last.body).toContain("\r\n\r\n\ufeffa,b\n\r\n");
    const inner = new File(["DELETE /users/1 HTTP/1.1\r\n\r\n"], "1", { type: "application/http" });
    expect((await send("POST", "/crm/batch", formOf({ inner }))).status).toBe(415);
  });

  test("a _method field does not get round the rules", async () => {
    const { send } = await withTool(gateway, { tools: { "DELETE /*": { allow: false } } });
    expect((await send("POST", "/crm/a", formOf({ _method: "DELETE" }))).status).toBe(403);
  });
});
