// The shop of docs/tutorial.md: one order, and a mail service that keeps what it is given. Its customer is invented.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const PORT = Number(process.argv[2] ?? 8788);
const ORDER = {
  id: "O-7731",
  status: "shipped",
  buyer_name: "Odile Varga",
  email: "odile.varga@fastmail.com",
  locker: "K-4471",
  _debug: { shard: "orders-3" },
};
const outbox: string[] = [];

createServer(async (request, response) => {
  const route = `${request.method} ${request.url}`;
  response.setHeader("content-type", "application/json");
  if (route === `GET /orders/${ORDER.id}`) response.end(JSON.stringify(ORDER));
  else if (route === "GET /outbox") response.end(`[${outbox.join(",")}]`);
  else if (route === "POST /mail") {
    outbox.push(await text(request));
    response.end('{"queued":true}');
  } else response.writeHead(404).end('{"error":"not found"}');
}).listen(PORT, "127.0.0.1", () => console.log(`The shop is open on http://127.0.0.1:${PORT}`));
