import { generateId } from "ai";
import { ArrowRight, KeyRound } from "lucide-react";
import { useState } from "react";
import { change, useApi } from "../api/client";
import type { Models, Project, Server, User } from "../api/types";
import { submitOnEnter } from "../chat/composer";
import { openingMoves } from "../chat/conversation";
import { go, href } from "../route";
import { Field, Form, type Values } from "../ui/forms";
import { Logo } from "../ui/logo";
import { Inline } from "../ui/markdown";
import { Loaded } from "../ui/states";
import { AccountMenu } from "../workspace/account-menu";
import { SiteFields, makeSite } from "./site-form";

export function Home({ user }: { user: User }) {
  const projects = useApi<Project[]>("/v1/projects").data ?? [];
  return (
    <div className="home">
      <header className="bar">
        <Logo />
        <span className="grow" />
        <AccountMenu user={user} />
      </header>
      <main>
        <h1>What would you like to sell?</h1>
        <p className="lead">
          A real shop, with code and data that are yours. Every change is checked before it is saved.
        </p>
        <Loaded from={useApi<Models>("/v1/models")}>{(models) => <NewShop models={models} />}</Loaded>
        {projects.length > 0 && (
          <nav className="shops" aria-label="Your shops">
            <h2>Your shops</h2>
            {projects.map(({ id, name }) => (
              <a key={id} href={href({ project: id })}>
                <span className="tile" aria-hidden>
                  {[...name][0]?.toUpperCase()}
                </span>
                <bdi className="clip grow">{name}</bdi>
                <ArrowRight />
              </a>
            ))}
          </nav>
        )}
      </main>
    </div>
  );
}

function NewShop({ models: { problem } }: { models: Models }) {
  const isLocal = useApi<Server>("/v1/server").data?.local ?? true;
  const [prefersForm, setPrefersForm] = useState(false);
  const usesForm = prefersForm || problem !== null;

  async function create({ name = "", repo, token, wish, ...values }: Values) {
    const project = await change<Project>("POST", "/v1/projects", { name, repo, token });
    const thread = generateId();
    openingMoves.set(thread, async (conversation, restore) => {
      if (usesForm) await makeSite(conversation, name, values);
      else if (wish && !(await conversation.say({ id: thread, parts: [{ type: "text", text: wish }] })))
        restore(wish);
    });
    go({ project: project.id, thread });
  }

  const repository = (
    <div className="pair">
      <Field
        label="Git repository"
        name="repo"
        placeholder="https://github.com/you/shop"
        required={!isLocal}
      />
      <Field label="Its access token" name="token" type="password" />
    </div>
  );
  const switcher = (
    <button type="button" className="quiet" onClick={() => setPrefersForm(!prefersForm)}>
      {usesForm ? "Describe it instead" : "Use a short form instead"}
    </button>
  );
  return (
    <>
      {problem && (
        <div className="note">
          <KeyRound />
          <p>
            <strong>{problem.message}</strong> To chat: <Inline text={problem.hint} /> This form needs no
            model.
          </p>
        </div>
      )}
      <div className="sheet">
        <Form action="Make my site" onSubmit={create} beside={!problem && switcher}>
          {!usesForm && (
            <textarea
              name="wish"
              aria-label="Describe your site"
              placeholder="I make stoneware mugs and bowls in Lisbon. Something warm and calm, with prices in euros…"
              dir="auto"
              onKeyDown={submitOnEnter}
            />
          )}
          <Field label="Name" name="name" placeholder="Slip & Ember" required />
          {usesForm && <SiteFields />}
          {isLocal ? (
            <details>
              <summary>Use a repository of mine</summary>
              {repository}
            </details>
          ) : (
            repository
          )}
        </Form>
      </div>
    </>
  );
}
