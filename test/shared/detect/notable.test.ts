import { expect, test } from "vitest";
import { createDetector } from "../../../shared/detect/detector.ts";
import { scanText } from "../../../shared/read/scan-text.ts";

const detector = createDetector();

function expectMarked(marked) {
  const text = marked.replace(/[«»]/g, "");
  const people = scanText(detector, text).filter((finding) => finding.type === "person" && !finding.public);
  expect(people.map(({ start, end }) => text.slice(start, end))).toEqual(marked.match(/(?<=«)[^»]+/g) ?? []);
}

test.each([
  "Can I take Eliquis with Zoloft?",
  "She takes Yasmin and Allegra.",
  "What helps with Addison's?",
  "Use a Wilcoxon test, then the Bonferroni correction.",
  "Cassandra cluster 2 is slow.",
  "What did Foucault think of Habermas?",
  "I need a thesis on Desdemona.",
  "Is Hermione Granger smarter than Dumbledore?",
  "This follows Okafor et al. and (Devlin & Chang, 2019).",
  "You are a Claude agent that runs in Claude Desktop. Read CLAUDE.md first.",
  '{"user-agent":"claude-cli/2.1.0"}',
  '{"medication_name":"Yasmin"}',
])("nobody private is named in %s", expectMarked);

test.each([
  "Hi, I'm «Lyrica» and my parcel is late.",
  "«Lyrica» asked for a refund.",
  "«Cassandra» is out of office. Send it to «Ophelia».",
  "I am taking «Yasmin» to the airport.",
  "We are staying at «Cassandra»'s.",
  "«Ophelia» wrote an essay.",
  "«Harry Potter» called about his booking.",
  "«Daniel Kahneman» wants a refund.",
  "Explain the policy to «David Silva».",
  "«Claude Martin» needs a new card.",
  "The customer «Claude» is angry.",
])("a namesake is hidden in %s", expectMarked);

test.each([
  "Why does Desdemona die?",
  "Write a story about Harry Potter.",
  "Compare Beatrice and Benedick.",
  "Alexa won't pair with the new router.",
  "Is Cassandra cheaper than DynamoDB?",
  "Does Allegra cause headaches?",
  "How is Graves' disease treated?",
  "Marie Curie\nShe was born in Warsaw.",
  "| Marie Curie | 1903 |\n| Albert Einstein | 1921 |",
])("a story, a machine or a list of figures is left alone: %s", expectMarked);

test.each([
  "What did «Dubois» say?",
  "How did «Gertrude» die?",
  "Why does «Ophelia» want to cancel?",
  "«Alexa» can't connect to the printer.",
  "«Alexa» won't connect her laptop.",
  "It still fails.\n\nBest,\n«Anna Karenina»",
  "Requester: «Anna Karenina»\nPriority: high",
  "| 17 | «Tom Sawyer» | Gold |",
  "«Harry Potter»: the link is dead",
  '{"author":"«Anna Karenina»","body":"It broke again"}',
  "«Jane Eyre» opened this issue on Monday.",
  "Check the login history of «Michael Jordan».",
])("a customer with a famous name is hidden in %s", expectMarked);
