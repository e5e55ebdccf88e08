import { type Agent, type OutgoingHttpHeaders, request } from "node:http";
import type { Call } from "./traffic.ts";

export interface Reply {
  /** 0 if no headers came. */
  status: number;
  headers: string;
  body: string;
  end: "ended" | "broke" | "left" | "hung";
}

interface Sending {
  agent: Agent;
  url: string;
  headers: OutgoingHttpHeaders;
  body: string;
  leaves: Call["leaves"];
  resets: boolean;
  hangMs: number;
}

/** Makes one call, and keeps whatever arrived however it ended. */
export const send = ({ agent, url, headers, body, leaves, resets, hangMs }: Sending): Promise<Reply> =>
  new Promise((resolve) => {
    const reply = { status: 0, headers: "", body: "" };
    const end = (how: Reply["end"]): void => {
      clearTimeout(timer);
      resolve({ ...reply, end: how });
      // workerd notices a reset at once, and a polite close only when it writes.
      if (how === "left" && resets) sent.socket?.resetAndDestroy();
      else if (how !== "ended") sent.destroy();
    };
    const timer = setTimeout(() => end("hung"), hangMs);
    const sent = request(url, { method: "POST", agent, headers }, (response) => {
      reply.status = response.statusCode ?? 0;
      reply.headers = response.rawHeaders.join("\n");
      response.setEncoding("utf8").on("data", (piece) => {
        reply.body += piece;
        if (leaves) end("left");
      });
      response.on("error", () => end("broke")).on("end", () => end("ended"));
    });
    sent.on("error", () => end("broke")).end(body, () => leaves === "at once" && end("left"));
  });
