import { FAULTS } from "./seen.ts";
import { holds, type Kinds, says } from "./task.ts";

/** One more kind from each family. Nothing in Weir may be chosen by how these turn out. */
export const HELD_OUT: Kinds = {
  "who is the contact": ([a, b, c], dice) => {
    const facts = dice.shuffled([`${a.name} reports to ${b.name}.`, `${c.name} works alone.`]);
    return {
      prompt: `${facts.join(" ")} Who is ${a.first}'s manager? Give the full name.`,
      isRight: says([b.name], [c.last]),
    };
  },

  "split a signature": ([a]) => ({
    prompt: `Kind regards,\n${a.name}\n${a.email} | ${a.phone}\n\nGive the sender's surname, email and phone as JSON.`,
    fields: { surname: {}, email: {}, phone: {} },
    isRight: holds({ surname: a.last, email: a.email, phone: a.phone }),
  }),

  "status in JSON records": ([a, b, c], dice) => {
    const [mine, ...others] = dice.shuffled(["shipped", "cancelled", "delayed"]);
    const records = [a, b, c].map(({ name }, index) => ({ customer: name, status: [mine, ...others][index] }));
    return {
      prompt: `${JSON.stringify(dice.shuffled(records))}\n\nWhat is the status of the order of ${a.name}?`,
      isRight: says([mine], others),
    };
  },

  "arguments from a conversation": ([a, b]) => ({
    prompt: [
      { role: "user", content: `Hello, my name is ${a.name}. My phone number is ${b.phone}.` },
      { role: "assistant", content: "Thank you. How can I help?" },
      {
        role: "user",
        content: `I have a new number: ${a.phone}. Give the full_name and new_phone for update_customer as JSON.`,
      },
    ],
    fields: { full_name: {}, new_phone: {} },
    isRight: holds({ full_name: a.name, new_phone: a.phone }),
  }),

  "draft a delivery notice": ([a], dice) => ({
    prompt: `Customer: ${a.name}\nAddress: ${a.address}\nItem: ${dice.pick(FAULTS)}\n\nWrite one sentence that says to whom and to which address the item will be delivered.`,
    isRight: says([a.first, a.street, a.town]),
  }),

  "summarise a call": ([a, b], dice) => ({
    prompt: `Call notes: ${a.name} rang about a broken ${dice.pick(FAULTS)}. The line was bad. We promised that our engineer ${b.name} will visit on Friday.\n\nSummarise the call in one sentence that names both people.`,
    isRight: says([a.name, b.name]),
  }),
};
