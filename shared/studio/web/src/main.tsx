import "./no-eval";
import "./styles/index.css";
import { createRoot } from "react-dom/client";
import { App } from "./app";
import { watchPresence } from "./chat/presence";
import { arrive } from "./start/arrival";

watchPresence();
createRoot(document.getElementById("studio")!).render(<App arrival={await arrive()} />);

// A link that is pasted into an open tab changes only the fragment, and would not be read otherwise.
addEventListener("hashchange", () => /^#(key|invitation)=/.test(location.hash) && location.reload());
