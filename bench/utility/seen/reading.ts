import { FAULTS, holds, type Kinds, says } from "../task.ts";

/** Who is who, splitting and look-ups. */
export const READING: Kinds = {
  "who did it": ([a, b], dice) => {
    const events = dice.shuffled([`${a.name} approved the refund.`, `${b.name} packed the order.`]);
    return {
      prompt: `${events.join(" ")} Who approved the refund? Give the full name.`,
      isRight: says([a.name], [b.last]),
    };
  },

  "link a surname": ([a, b], dice) => {
    const [mine, other] = dice.shuffled(FAULTS);
    const events = dice.shuffled([`${a.name} bought a ${mine}.`, `${b.name} bought a ${other}.`]);
    return {
      prompt: `${events.join(" ")} What did ${a.title} ${a.last} buy? Answer in one word.`,
      isRight: says([mine], [other]),
    };
  },

  "who is the contact": ([a, b, c], dice) => {
    const facts = dice.shuffled([`${a.name} reports to ${b.name}.`, `${c.name} works alone.`]);
    return {
      prompt: `${facts.join(" ")} Who is ${a.first}'s manager? Give the full name.`,
      isRight: says([b.name], [c.last]),
    };
  },

  "split a name": ([a]) => ({
    prompt: `The new customer is ${a.name}. Give the customer's first_name and last_name as JSON.`,
    fields: { first_name: {}, last_name: {} },
    isRight: holds({ first_name: a.first, last_name: a.last }),
  }),

  "split an address": ([a]) => ({
    prompt: `Ship it to ${a.address}. Give the street (with its number), city and postcode as JSON.`,
    fields: { street: {}, city: {}, postcode: {} },
    isRight: holds({ street: a.street, city: a.town, postcode: a.postcode }),
  }),

  "split a signature": ([a]) => ({
    prompt: `Kind regards,\n${a.name}\n${a.email} | ${a.phone}\n\nGive the sender's surname, email and phone as JSON.`,
    fields: { surname: {}, email: {}, phone: {} },
    isRight: holds({ surname: a.last, email: a.email, phone: a.phone }),
  }),

  "phone in a table": ([a, b, c], dice) => {
    const rows = dice.shuffled([a, b, c]).map(({ name, phone }) => `| ${name} | ${phone} |`);
    return {
      prompt: `| Name | Phone |\n|---|---|\n${rows.join("\n")}\n\nWhat is the phone number of ${a.name}?`,
      isRight: says([a.phone], [b.phone, c.phone]),
    };
  },

  "name in a CSV file": ([a, b], dice) => {
    const rows = dice.shuffled([a, b]).map(({ name, email }) => `${name},${email}`);
    return {
      prompt: `name,email\n${rows.join("\n")}\n\nWhose email is ${a.email}? Give the full name.`,
      isRight: says([a.name], [b.last]),
    };
  },

  "status in JSON records": ([a, b, c], dice) => {
    const [mine, ...others] = dice.shuffled(["shipped", "cancelled", "delayed"]);
    const records = [a, b, c].map(({ name }, index) => ({ customer: name, status: [mine, ...others][index] }));
    return {
      prompt: `${JSON.stringify(dice.shuffled(records))}\n\nWhat is the status of the order of ${a.name}?`,
      isRight: says([mine], others),
    };
  },
};
