import { WordSet } from "./letters.ts";

/** Kinds of street: words that mean little else, words that often do, and words that mostly do. */
export const CLEAR_KINDS =
  new WordSet(`street st avenue ave av road rd boulevard blvd lane ln parkway pkwy pky highway hwy
  freeway fwy expressway expy turnpike tpke terrace crescent cres plaza plz broadway mews wharf quay esplanade promenade
  causeway cswy marg nagar`);
export const USUAL_KINDS = new WordSet(`drive dr way wy court ct place pl circle cir square sq trail trl ter close grove
  gardens alley pike row parade cove heights`);
export const VAGUE_KINDS =
  new WordSet(`loop walk path run pass crossing xing point ridge hill hills park green rise view
  vale gate circus center centre mall landing common commons bend creek glen manor meadow meadows estates route rte bypass
  trace knoll hollow harbor harbour junction bluff brook canyon corners extension falls ferry field fields forest fork
  haven island lake lodge mill oval passage pines ranch shore shores springs spur summit valley village vista yard`);

/** Kinds that come before the street's name: 12 rue Oberkampf, Calle Mayor 5. */
export const LEADING_KINDS =
  new WordSet(`rue avenue av ave boulevard bd chemin allee impasse quai calle avenida avda paseo
  carrera carrer camino calzada via viale corso piazza rua travessa praca ul ulica aleja jalan jl highway hwy route`);

export const DIRECTIONS = new WordSet(
  "n s e w ne nw se sw north south east west northeast northwest southeast southwest",
);
export const BOXES = new WordSet("box bx pobox lockbox postfach postbus pob");

export const UNITS = "apartment apt suite ste unit flat floor fl flr room rm building bldg lot level spc trlr dept pmb";
export const UNIT_WORDS = new WordSet(UNITS);

/** Words that are in no street's name, but often follow a number: "5 minutes down the road". */
export const PLAIN_WORDS =
  new WordSet(`a an the of to in on at for from by with and or is are was were it its this that my
  your our their per as if not no down up off more other different minutes minute mins min hours hour hr miles km blocks
  days day years year am pm gb tb mb people lanes star stars`);

/** What leads into an address: "address: …", "lives at …", "ship to …". */
export const ADDRESS_NOUNS = new WordSet("address addr adresse direccion");
export const PREPOSITIONS = new WordSet("at to is on from");
export const ADDRESS_LEADS = new WordSet(
  "address located live lives living lived resides residing reside ship shipped deliver delivered",
);

/** Words after a street that end in "s" and are not things being counted. */
export const VERBS = new WordSet(
  "works looks sounds seems needs costs sells rents belongs remains comes opens closes offers thanks always perhaps towards upstairs downstairs",
);
