import { modelBytes } from "#model";
import { readArrayFile } from "../../base/array-file.ts";

export const readModel = <Content>(name: string): Content => readArrayFile(modelBytes(name));
