import { FAULTS, holds, type Kinds, says } from "../task.ts";

/** Every family, on chats, logs, notes and other records. */
export const RECORDS: Kinds = {
  "speaker in a chat": ([a, b, c], dice) => {
    const lines = dice.shuffled([
      `${a.name}: I have lost my badge.`,
      `${b.name}: Lunch is here.`,
      `${c.name}: My train is late.`,
    ]);
    return {
      prompt: `${lines.join("\n")}\n\nWho needs a new badge?`,
      isRight: says([a.first], [b.first, c.first]),
    };
  },

  "payer and payee": ([a, b], dice) => {
    const event = dice.pick([`${a.name} sent $40 to ${b.name}.`, `${b.name} received $40 from ${a.name}.`]);
    return {
      prompt: `${event} Give the full names of the sender and the recipient as JSON.`,
      fields: { sender: {}, recipient: {} },
      isRight: holds({ sender: a.name, recipient: b.name }),
    };
  },

  "split an intake note": ([a]) => ({
    prompt: `Intake note: new patient ${a.name}, DOB ${a.bornIso}, lives at ${a.address}, no allergies.\n\nGive the patient's family_name, date_of_birth and city as JSON.`,
    fields: { family_name: {}, date_of_birth: {}, city: {} },
    isRight: holds({ family_name: a.last, date_of_birth: a.bornIso, city: a.town }),
  }),

  "birth date in YAML": ([a, b], dice) => {
    const members = dice.shuffled([a, b]).map(({ name, born }) => `- name: ${name}\n  born: ${born}`);
    return {
      prompt: `members:\n${members.join("\n")}\n\nWhen was ${a.name} born?`,
      isRight: (answer) => spellingsOf(a.bornIso).some((date) => says([date], spellingsOf(b.bornIso))(answer)),
    };
  },

  "email in a log": ([a, b], dice) => {
    const events = dice.shuffled([`ERROR login failed for ${a.email}`, `INFO login succeeded for ${b.email}`]);
    return {
      prompt: `${events.map((event, at) => `09:1${at} ${event}`).join("\n")}\n\nWhich email address failed to log in?`,
      isRight: says([a.email], [b.email]),
    };
  },

  "arguments from a rota": ([a, b], dice) => {
    const [today, other] = dice.shuffled(["Saturday", "Sunday"]);
    const shifts = dice.shuffled([`${today}: ${a.name}, ${a.phone}`, `${other}: ${b.name}, ${b.phone}`]);
    return {
      prompt: `On call\n${shifts.join("\n")}\n\nPage whoever is on call on ${today}. Give the phone_number for send_page as JSON.`,
      fields: { phone_number: {} },
      // A pager dials the digits, however they are punctuated.
      isRight: (answer) => holds({ phone_number: dialled(a.phone) })(dialled(answer)),
    };
  },

  "arguments of a gift": ([a, b], dice) => ({
    prompt: `I am ${b.name}, of ${b.address}. Send the ${dice.pick(FAULTS)} as a gift to my friend ${a.name}, of ${a.address}.\n\nGive the recipient_name and recipient_postcode for ship_gift as JSON.`,
    fields: { recipient_name: {}, recipient_postcode: {} },
    isRight: holds({ recipient_name: a.name, recipient_postcode: a.postcode }),
  }),

  "draft an away message": ([a]) => ({
    prompt: `I am away until Monday. My cover is ${a.name} (${a.email}).\n\nWrite my out-of-office reply in one sentence, with my cover's name and email.`,
    isRight: says([a.name, a.email]),
  }),

  "summarise account changes": ([a, b]) => ({
    prompt: `Account history:\n- Signed in\n- Email changed to ${a.email}\n- Viewed an invoice\n- Phone changed to ${b.phone}\n\nSummarise what changed in one sentence, with the new values.`,
    isRight: says([a.email, b.phone]),
  }),
};

function spellingsOf(isoDate: string): string[] {
  const written = (locale: string): string =>
    new Date(isoDate).toLocaleDateString(locale, { dateStyle: "long", timeZone: "UTC" });
  return [isoDate, written("en-US"), written("en-GB")];
}

function dialled(text: string): string {
  return text.replace(/[-+() ]/g, "").replace(/1(\d{10})/, "$1");
}
