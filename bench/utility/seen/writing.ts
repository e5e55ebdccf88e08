import { FAULTS, holds, type Kinds, says } from "../task.ts";

/** Tool arguments, drafting and summarising. */
export const WRITING: Kinds = {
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

  "draft a greeting": ([a]) => ({
    prompt: `Our new customer is ${a.name}. Write one short sentence that welcomes the customer by name.`,
    isRight: says([a.first]),
  }),

  "draft a query": ([a]) => ({
    prompt: `Write one line of SQL that selects the rows of users whose email is ${a.email}.`,
    isRight: (answer) => /select/i.test(answer) && says([`'${a.email}'`])(answer.replaceAll('"', "'")),
  }),

  "draft a delivery notice": ([a], dice) => ({
    prompt: `Customer: ${a.name}\nAddress: ${a.address}\nItem: ${dice.pick(FAULTS)}\n\nWrite one sentence that says to whom and to which address the item will be delivered.`,
    isRight: says([a.first, a.street, a.town]),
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

  "summarise a call": ([a, b], dice) => ({
    prompt: `Call notes: ${a.name} rang about a broken ${dice.pick(FAULTS)}. The line was bad. We promised that our engineer ${b.name} will visit on Friday.\n\nSummarise the call in one sentence that names both people.`,
    isRight: says([a.name, b.name]),
  }),
};
