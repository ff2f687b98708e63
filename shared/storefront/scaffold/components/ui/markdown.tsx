import { Marked } from "marked";

const SAFE_ADDRESS = /^(https?:|mailto:|tel:|[/#])/i;

const markdown = new Marked({
  breaks: true,
  // Markup in the text stays text.
  tokenizer: { html: () => undefined, tag: () => undefined },
  walkTokens(token) {
    if ((token.type === "link" || token.type === "image") && !SAFE_ADDRESS.test(token.href)) token.href = "#";
    // The page has its own h1.
    if (token.type === "heading") token.depth = Math.max(token.depth, 2);
  },
});

export function Markdown({ children, className = "" }: { children: string; className?: string }) {
  const html = markdown.parse(children, { async: false });
  return <div className={`rich-text ${className}`} dangerouslySetInnerHTML={{ __html: html }} />;
}
