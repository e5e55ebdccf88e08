export { createDetector } from "../shared/detect/detector.ts";
export { BUILT_IN } from "../shared/detect/rulebook.ts";
