export { createDetector } from "../shared/detect/detector.ts";
export { BUILT_IN } from "../shared/detect/rulebook.ts";

export { tag } from "../shared/detect/tagger/tagger.ts";
