import { FAULTS, holds, type Kinds, says } from "./task.ts";

/** Two kinds from each family, in order. Nothing in Weir may be chosen by how these turn out. */
export const HELD_OUT: Kinds = {
  "owner after a handover": ([a, b], dice) => {
    const event = dice.pick([
      `${b.name} handed the ticket over to ${a.name}.`,
      `${a.name} took the ticket over from ${b.name}.`,
    ]);
    return {
      prompt: `${event} Who has the ticket now? Give the full name and nothing else.`,
      isRight: says([a.name], [b.last]),
    };
  },

  "caller for a relative": ([a, b], dice) => {
    const relative = dice.pick(["cousin", "neighbour", "flatmate"]);
    return {
      prompt: `"Hello, this is ${b.name}. I am calling for my ${relative}, ${a.name}, whose account is locked."\n\nWhose account is locked? Give the full name and nothing else.`,
      isRight: says([a.name], [b.last]),
    };
  },

  "split a mail header": ([a, b], dice) => ({
    prompt: `From: ${a.name} <${a.email}>\nTo: ${b.name} <${b.email}>\nSubject: Broken ${dice.pick(FAULTS)}\n\nGive the sender_first_name and sender_email as JSON.`,
    fields: { sender_first_name: {}, sender_email: {} },
    isRight: holds({ sender_first_name: a.first, sender_email: a.email }),
  }),

  "split a parcel label": ([a]) => ({
    prompt: `The label on the returned parcel reads:\n\n${a.name}\n${a.address}\n\nGive the last_name and the town as JSON.`,
    fields: { last_name: {}, town: {} },
    isRight: holds({ last_name: a.last, town: a.town }),
  }),

  "plan of an email address": ([a, b, c], dice) => {
    const [mine, ...others] = dice.shuffled(["Bronze", "Silver", "Gold"]);
    const accounts = [a, b, c].map(({ email }, index) => `${email} is on the ${[mine, ...others][index]} plan.`);
    return {
      prompt: `${dice.shuffled(accounts).join("\n")}\n\nA customer writes from ${a.email}. Which plan is the customer on? Answer in one word.`,
      isRight: says([mine], others),
    };
  },

  "address of an order": ([a, b], dice) => {
    const [mine, other] = dice.shuffled(["A-17", "B-42", "C-88"]);
    const orders = dice.shuffled([
      `<order id="${mine}"><address>${a.address}</address></order>`,
      `<order id="${other}"><address>${b.address}</address></order>`,
    ]);
    return {
      prompt: `${orders.join("\n")}\n\nTo which address does order ${mine} go?`,
      isRight: says([a.street, a.town], [b.street]),
    };
  },

  "arguments after a correction": ([a, b]) => ({
    prompt: `Customer: Please send the receipt to ${b.email}.\nCustomer: Sorry, that one is closed. Use ${a.email} instead.\n\nGive the email for resend_receipt as JSON.`,
    fields: { email: {} },
    isRight: holds({ email: a.email }),
  }),

  "arguments of a booking": ([a], dice) => {
    const [day, item] = [dice.pick(["Monday", "Tuesday", "Thursday"]), dice.pick(FAULTS)];
    return {
      prompt: `${a.name} wants the ${item} repaired on ${day}, and we have a free slot then.\n\nGive the customer_full_name and weekday for book_repair as JSON.`,
      fields: { customer_full_name: {}, weekday: {} },
      isRight: holds({ customer_full_name: a.name, weekday: day }),
    };
  },

  "draft a signed apology": ([a, b], dice) => ({
    prompt: `The ${dice.pick(FAULTS)} of our customer ${a.name} is late. I am the agent, ${b.name}.\n\nWrite a one-sentence apology that greets the customer by name, and sign it with my name.`,
    isRight: (answer) => [a, b].every(({ first, last }) => says([first])(answer) || says([last])(answer)),
  }),

  "draft a callback promise": ([a], dice) => {
    const day = dice.pick(["Monday", "Wednesday", "Friday"]);
    return {
      prompt: `A customer asked us to call back on ${a.phone}. We can call on ${day}.\n\nWrite one sentence that tells the customer which number we will call, and on which day.`,
      isRight: says([a.phone, day]),
    };
  },

  "summarise open tickets": ([a, b, c], dice) => {
    const tickets = dice.shuffled([`${a.name}: open`, `${b.name}: closed`, `${c.name}: open`]);
    return {
      prompt: `Tickets at the end of the shift:\n${tickets.join("\n")}\n\nIn one sentence for the next shift, give the full names of the customers whose tickets are open.`,
      isRight: says([a.name, c.name], [b.last]),
    };
  },

  "summarise a move": ([a], dice) => ({
    prompt: `"Hi, ${a.name} here. Thanks for the ${dice.pick(FAULTS)}, it works well. We moved last week, so please send everything to ${a.address} from now on."\n\nWrite a one-sentence note for the account, with the customer's full name and the new address.`,
    isRight: says([a.name, a.street, a.town]),
  }),
};
