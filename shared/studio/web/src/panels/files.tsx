import { ChevronRight, Code, File as FileIcon, FileLock } from "lucide-react";
import { useState } from "react";
import { useApi } from "../api/client";
import { Empty, Loaded } from "../ui/states";
import { useDesk } from "../workspace/context";

const MATCHES_SHOWN = 200;

type Choice = { chosen: string | undefined; choose: (path: string) => void };

export function Files() {
  const { api } = useDesk();
  const [chosen, choose] = useState<string>();
  const [filter, setFilter] = useState("");
  return (
    <Loaded from={useApi<string[]>(`${api}/files`)}>
      {(paths) => {
        if (paths.length === 0)
          return (
            <Empty
              icon={Code}
              title="No files yet"
              text="Your site's code will be here, and it is yours to keep."
            />
          );
        const matches = paths.filter((path) => path.toLowerCase().includes(filter.toLowerCase()));
        return (
          <div className="panel files">
            <nav aria-label="Files">
              <input
                type="search"
                aria-label="Find a file"
                placeholder="Find a file"
                value={filter}
                onChange={({ target }) => setFilter(target.value)}
              />
              {filter ? (
                matches
                  .slice(0, MATCHES_SHOWN)
                  .map((path) => <Entry key={path} name={path} {...{ path, chosen, choose }} />)
              ) : (
                <Listing folder="" {...{ paths, chosen, choose }} />
              )}
              {matches.length === 0 && <p className="faint">No file has that name.</p>}
            </nav>
            {chosen ? (
              <Source path={chosen} />
            ) : (
              <Empty
                icon={Code}
                title="Pick a file"
                text="Change files in the chat, or push to the repository."
              />
            )}
          </div>
        );
      }}
    </Loaded>
  );
}

function Listing({ folder, paths, ...choice }: Choice & { folder: string; paths: string[] }) {
  const groups = Map.groupBy(paths, (path) => /^[^/]*\//.exec(path.slice(folder.length))?.[0] ?? "");
  return (
    <>
      {[...groups].map(
        ([name, inside]) =>
          name && <Folder key={name} name={name} folder={folder + name} paths={inside} {...choice} />,
      )}
      {groups.get("")?.map((path) => (
        <Entry key={path} name={path.slice(folder.length)} path={path} {...choice} />
      ))}
    </>
  );
}

function Folder({ name, ...listing }: Choice & { name: string; folder: string; paths: string[] }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <button aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <ChevronRight /> <span className="clip">{name.slice(0, -1)}</span>
      </button>
      {isOpen && (
        <div className="indented">
          <Listing {...listing} />
        </div>
      )}
    </>
  );
}

function Entry({ name, path, chosen, choose }: Choice & { name: string; path: string }) {
  return (
    <button title={path} aria-current={path === chosen} onClick={() => choose(path)}>
      <FileIcon /> <span className="clip">{name}</span>
    </button>
  );
}

function Source({ path }: { path: string }) {
  const { api } = useDesk();
  return (
    <div className="source">
      <h2 className="clip">{path}</h2>
      <Loaded from={useApi<{ text: string | null }>(`${api}/file?${new URLSearchParams({ path })}`)}>
        {({ text }) =>
          text === null ? (
            <Empty
              icon={FileLock}
              title="Not shown"
              text="This file is not text, may hold secrets, or is too large."
            />
          ) : (
            <div className="lines">
              <pre aria-hidden>
                {text
                  .trimEnd()
                  .split("\n")
                  .map((_, index) => index + 1)
                  .join("\n")}
              </pre>
              <pre>{text}</pre>
            </div>
          )
        }
      </Loaded>
    </div>
  );
}
