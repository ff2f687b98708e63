const PATHS = {
  bag: "M5 8h14l1 13H4L5 8Zm4 3V6a3 3 0 0 1 6 0v5",
  search: "m21 21-5-5m2-5.5a7.5 7.5 0 1 1-15 0 7.5 7.5 0 0 1 15 0Z",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  check: "m5 13 4 4L19 7",
  close: "M6 6l12 12M18 6 6 18",
  menu: "M2 8h20M2 16h20",
  back: "m14 6-6 6 6 6",
};

export function Icon({ name, className = "size-5" }: { name: keyof typeof PATHS; className?: string }) {
  return (
    <svg
      aria-hidden
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.6"
      strokeLinecap="round"
      strokeLinejoin="round"
      className={`shrink-0 ${className}`}
    >
      <path d={PATHS[name]} />
    </svg>
  );
}
