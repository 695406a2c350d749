// The light and dark switch, for any page with a #theme button. Load it in the head, so that a
// saved choice applies before the first paint.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const key = "briefwire-theme";
  const systemTheme = () => (system.matches ? "dark" : "light");
  const isDark = () => (root.dataset.theme ?? systemTheme()) === "dark";

  // A sandboxed frame has no storage; there a choice lasts as long as the page.
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  };

  const choose = (theme) => {
    if (theme === systemTheme()) {
      delete root.dataset.theme;
      withStorage((storage) => storage.removeItem(key));
    } else {
      root.dataset.theme = theme;
      withStorage((storage) => storage.setItem(key, theme));
    }
  };

  root.dataset.scripted = "";
  const saved = withStorage((storage) => storage.getItem(key));
  if (saved) root.dataset.theme = saved;

  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const reflect = () => button.setAttribute("aria-pressed", isDark());
    button.addEventListener("click", () => {
      choose(isDark() ? "light" : "dark");
      reflect();
    });
    system.addEventListener("change", reflect);
    reflect();
  });
})();
