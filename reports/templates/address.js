// A reader's choices live in the address, as in #office=senate&horizon=7, so that links, Back and reload all keep them.
// A page changes the address with `address.set`, and draws itself from it in `address.follow`.
const address = {
  followers: [],
  read: () => new URLSearchParams(location.hash.slice(1)),
  get: (name) => address.read().get(name) ?? "",

  // The address with these changes. An empty value removes its name, and a name with no value is a place in the page.
  with(changes) {
    const kept = [...address.read()].filter(([name]) => !Object.hasOwn(changes, name));
    return address.of([...kept, ...Object.entries(changes).filter(([, value]) => value)]);
  },
  of: (pairs) => `#${pairs.map((pair) => pair.filter(Boolean).map(encodeURIComponent).join("=")).filter(Boolean).join("&")}`,

  // Typing `replace`s the address, so that Back does not undo it letter by letter.
  go(to, { replace = false } = {}) {
    if (to !== (location.hash || "#")) history[replace ? "replaceState" : "pushState"]({}, "", to);
    for (const follower of address.followers) follower();
  },
  set: (changes, options) => address.go(address.with(changes), options),

  // Runs `follower` now and after every change.
  follow(follower) {
    address.followers.push(follower);
    addEventListener("popstate", follower);
    follower();
  },

  // Ties an <input> or a <select> to a name. Its first value is the default, which the address leaves out.
  bind(control, name = control.name) {
    const usual = control.value;
    control.addEventListener("input", () => address.set({ [name]: control.value === usual ? "" : control.value }, { replace: control.matches("input") }));
    address.follow(() => {
      const wanted = address.get(name) || usual;
      if (control.value !== wanted) control.value = wanted;
      if (control.selectedIndex < 0) control.value = usual;
    });
  },
};

// A browser may refuse the clipboard, and the link is then shown, ready to copy.
function copyLinkButton() {
  const button = html("button", { type: "button", class: "button copy", "aria-live": "polite" }, "Copy link");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(location.href);
      button.textContent = "Link copied";
      setTimeout(() => (button.textContent = "Copy link"), 2000);
    } catch {
      const box = html("input", { readonly: "", value: location.href, "aria-label": "Link to copy" });
      button.replaceWith(box);
      box.select();
    }
  });
  return button;
}
