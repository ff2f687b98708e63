// Markdown becomes React elements, never HTML: tags stay text, and an image is a link, so nothing is fetched.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { Fragment, type ReactNode, memo } from "react";
import { Table } from "./layout";

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return <div className="prose">{nodes(Lexer.lex(text, { gfm: true, breaks: true }))}</div>;
});

/** One line of the server's, in which only `code` is marked up. */
export const Inline = ({ text }: { text: string }) =>
  text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));

/** A link that opens apart from the studio, or only its text if it is not to the web or to a mailbox. */
export function Outside(props: { href: string; className?: string; label?: string; children: ReactNode }) {
  const { href, className, label, children } = props;
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a
      href={href}
      className={className}
      title={label ?? href}
      aria-label={label}
      target="_blank"
      rel="noreferrer"
    >
      {children}
    </a>
  );
}

const nodes = (tokens: Token[]) =>
  tokens.map((token, index) => <Fragment key={index}>{node(token as MarkedToken)}</Fragment>);

const cells = (row: Tokens.TableCell[]) => row.map((cell) => nodes(cell.tokens));

function node(token: MarkedToken): ReactNode {
  switch (token.type) {
    case "paragraph":
      return <p dir="auto">{nodes(token.tokens)}</p>;
    case "heading":
      return <h3 dir="auto">{nodes(token.tokens)}</h3>;
    case "blockquote":
      return <blockquote>{nodes(token.tokens)}</blockquote>;
    case "list": {
      const items = token.items.map((item, index) => <li key={index}>{nodes(item.tokens)}</li>);
      return token.ordered ? <ol start={token.start || 1}>{items}</ol> : <ul>{items}</ul>;
    }
    case "checkbox":
      return token.checked ? "☑ " : "☐ ";
    case "table":
      return (
        <Table
          columns={cells(token.header)}
          rows={token.rows.map(cells)}
          isFigure={(column) => token.align[column] === "right"}
        />
      );
    case "code":
      return <pre>{token.text}</pre>;
    case "codespan":
      return <code>{token.text}</code>;
    case "strong":
      return <strong>{nodes(token.tokens)}</strong>;
    case "em":
      return <em>{nodes(token.tokens)}</em>;
    case "del":
      return <del>{nodes(token.tokens)}</del>;
    case "link":
      return <Outside href={token.href}>{nodes(token.tokens)}</Outside>;
    case "image":
      return <Outside href={token.href}>{token.text || token.href}</Outside>;
    case "html":
      return token.block ? <p>{token.raw}</p> : token.raw;
    case "text":
      return token.tokens ? nodes(token.tokens) : token.text;
    case "escape":
      return token.text;
    case "br":
      return <br />;
    case "hr":
      return <hr />;
    default:
      return null;
  }
}
