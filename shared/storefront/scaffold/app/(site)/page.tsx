import { site } from "@/lib/site";

export default function HomePage() {
  return <h1 className="page-width py-section text-display">{site.tagline}</h1>;
}
