import { holds, type Kinds, says } from "./task.ts";

export const FAULTS = ["kettle", "router", "printer", "laptop", "blender", "monitor"];

/** The kinds of task by which the placeholder's form was chosen. */
export const SEEN: Kinds = {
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

  "arguments of an email": ([a, b], dice) => {
    const contacts = dice.shuffled([a, b]).map(({ name, email }) => `${name} <${email}>`);
    return {
      prompt: `Contacts: ${contacts.join(", ")}\nSend the invoice to ${a.first}. Give the email_address for send_email as JSON.`,
      fields: { email_address: {} },
      isRight: holds({ email_address: a.email }),
    };
  },

  "arguments with a date": ([a]) => ({
    prompt: `Add the passenger ${a.name}, born ${a.born}. Give the full_name and date_of_birth (YYYY-MM-DD) as JSON.`,
    fields: { full_name: {}, date_of_birth: { pattern: "^[0-9]{4}-[0-9]{2}-[0-9]{2}$" } },
    isRight: holds({ full_name: a.name, date_of_birth: a.bornIso }),
  }),

  "draft a greeting": ([a]) => ({
    prompt: `Our new customer is ${a.name}. Write one short sentence that welcomes the customer by name.`,
    isRight: says([a.first]),
  }),

  "draft a query": ([a]) => ({
    prompt: `Write one line of SQL that selects the rows of users whose email is ${a.email}.`,
    isRight: (answer) => /select/i.test(answer) && says([`'${a.email}'`])(answer.replaceAll('"', "'")),
  }),

  "summarise a ticket": ([a], dice) => {
    const item = dice.pick(FAULTS);
    return {
      prompt: `Ticket from ${a.name}: "The ${item} came on Monday and will not turn on. I tried twice. I want my money back."\n\nSummarise this in one short sentence that starts with the customer's full name.`,
      isRight: says([a.name, item]),
    };
  },

  "summarise who came": ([a, b, c]) => ({
    prompt: `Minutes: ${a.name} opened the meeting. ${b.name} showed the budget. ${c.name} was absent.\n\nGive the full names of the two people who attended, and nothing else.`,
    isRight: says([a.name, b.name], [c.last]),
  }),
};
