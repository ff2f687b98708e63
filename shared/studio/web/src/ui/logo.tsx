import icon from "../icon.svg";

export const Logo = () => (
  <a className="logo" href="#/" title="All shops">
    <img src={icon} alt="" /> <span>Shopwright</span>
  </a>
);
