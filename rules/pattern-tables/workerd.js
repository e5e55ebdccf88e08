// A Worker has no files, so it imports the tables as a module of data.
import tables from "../../dist/model/patterns.bin";

export const tableBytes = new Uint8Array(tables);
