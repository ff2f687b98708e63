export function Art({ className }: { seed: string; subject?: string; className?: string }) {
  return (
    <svg aria-hidden viewBox="0 0 4 5" preserveAspectRatio="xMidYMid slice" className={className}>
      <rect width="4" height="5" className="fill-muted" />
      <circle cx="2" cy="2.5" r="1" className="fill-accent" />
    </svg>
  );
}
