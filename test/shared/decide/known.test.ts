import { describe, expect, it } from "vitest";
import type { Origin } from "../../../shared/read/types.ts";
import { sessionOf } from "./support.ts";

async function after(first: unknown, later: unknown, origin: Origin = "user"): Promise<string> {
  const session = sessionOf();
  await session.send(first);
  const sent = await session.send(later, origin);
  return (typeof sent === "string" ? sent : JSON.stringify(sent)).replace(/\[[A-Z_]+_[a-z]\d\w{6,9}\]/g, "#");
}

describe("an everyday word does not spread", () => {
  it.each([
    ["POSTGRES_PASSWORD=bookstore", "cd /srv/bookstore/src; the bookstore app; bookstore.yml"],
    [{ username: "billing" }, "GET /billing/invoices, or ask billing"],
    [{ full_name: "Chance Miller" }, "Is there a chance of rain? Chance of snow is low."],
    [{ full_name: "Will Quennell" }, "it will do"],
    [{ first_name: "Chan" }, "done := make(chan int)"],
    [{ address: "41 Alder Road, Fairview, OR 97024" }, "flights to Fairview OR Salem, order 97024"],
    [{ full_name: "April May Quennell" }, "It is booked for April 3 and ends in May."],
    ["My PIN is 2024", "in 2024"],
  ])("from %j", async (first, later) => {
    expect(await after(first, later)).toBe(later);
  });
});

describe("a known value is found again", () => {
  it.each([
    ["POSTGRES_PASSWORD=bookstore", 'connect("db", "app", "bookstore")', 'connect("db", "app", "#")'],
    ["postgres://app:tide7Qx41z@db.example/x", 'open("db", "app", "tide7Qx41z")', 'open("db", "app", "#")'],
    ["My PIN is 7391", "accepted 7391, not 17391 or 1.7391", "accepted #, not 17391 or 1.7391"],
    [{ username: "billing" }, "sudo --user billing", "sudo --user #"],
    [{ address: "41 Alder Road, Fairview, OR 97024" }, "?zip=97024&town=Fairview", "?zip=#&town=#"],
    [{ first_name: "Mia" }, "user mia_li_3668, thanks mia", "user #, thanks #"],
    [{ first_name: "Rose" }, "A rose is a flower. Id: rose_li_3668", "A rose is a flower. Id: #"],
    [{ full_name: "Chance Miller" }, "Ask Chance.", "Ask #."],
    [{ full_name: "Odile Varga" }, "x varga y odile.varga z ovarga", "x # y # z #"],
    [{ full_name: "Jürgen Lindner" }, "?q=J%C3%BCrgen%20Lindner", "?q=#%20#"],
  ])("after %j", async (first, later, hidden) => {
    expect(await after(first, later)).toBe(hidden);
  });

  it("as a town, beside its street or in the model's own words", async () => {
    const address = { address: "41 Alder Road, Fairview, OR 97024" };
    expect(await after(address, { a: "41 Alder Road", b: "Fairview", c: "OR" }, "tool")).toBe(
      '{"a":"#","b":"#","c":"#"}',
    );
    expect(await after(address, "You live in Fairview.", "assistant")).toBe("You live in #.");
  });
});
