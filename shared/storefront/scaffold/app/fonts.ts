// The site uses the visitor's own fonts.
export const fontVariables = "";
