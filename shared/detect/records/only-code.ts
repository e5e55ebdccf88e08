/** A string, a number, another alphabet, a capitalised word as a value, or a value that starts on the next line. */
const MAY_HOLD_VALUE = /["'`\u0080-\uffff]|\d\d|[:=] ?(?:[A-Z][a-z]+\b(?![.(<:;])|\S*[\d!#%@^])|[(=]\s*$/;
/** A call of a method or with no arguments, the end of a statement or of a block's head, an assignment, or a keyword. */
const STATEMENT =
  /\w(?:\.|->|::)\w+\(|\(\)|\)(?:;| \{|:)\s*$|\w [\w*&$]+;\s*$| :?= [a-z_$][\w.$]*(?:[(;[]|\s*$)|^\s*(?:if|elif|return|def|func|fn|const|let|var|my|use|import|public|private|protected|static|@param|#define) /;
/** The values of SQL's columns come lines later, and so does the answer to a prompt. */
const ASKS_FOR_VALUES = /\b(?:select|from|into|table|copy|returning)\b|^\S*> /i;

/** Whether a line is plainly a program's, and has nothing that could be a label's value: `user.ssn = form.read(ssn);`. */
export const holdsOnlyCode = (line: string): boolean =>
  STATEMENT.test(line) && !MAY_HOLD_VALUE.test(line) && !ASKS_FOR_VALUES.test(line);
