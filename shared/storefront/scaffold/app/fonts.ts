export const fontVariables: string = "";
