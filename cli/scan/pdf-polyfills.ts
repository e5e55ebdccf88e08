// What PDF.js takes for granted, and Node 20 lacks. The Worker's runtime has it all.
import "core-js/stable/array-buffer/transfer-to-fixed-length.js";
import "core-js/stable/iterator/index.js";
import "core-js/stable/set/intersection.js";
