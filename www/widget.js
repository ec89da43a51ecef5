// <mcp-vet-badge target="…">: a badge that is checked live in the reader's browser, once it is in view.
// The check runs in a frame of this site, so the embedding page only has to allow this origin in script-src and frame-src.
(() => {
  // A module has no currentScript, and a classic script may not even mention import.meta.
  const script = /** @type {HTMLScriptElement | null} */ (document.currentScript);
  const site = new URL(".", script?.src ?? new Error().stack?.match(/https?:\/\/[^\s?#]+\//)?.[0]);

  class Badge extends HTMLElement {
    static observedAttributes = ["target"];

    #frame = document.createElement("iframe");
    #link = document.createElement("a");
    #root = this.attachShadow({ mode: "open" });
    #observer = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) this.#check();
    });

    /** @param {MessageEvent} event */
    #receive = ({ source, origin, data }) => {
      if (source !== this.#frame.contentWindow || origin !== site.origin) return;
      this.#frame.width = String(Math.ceil(data.width));
      this.#frame.title = data.title;
      if (data.verdict) this.dataset.verdict = data.verdict;
      if (data.verdict) this.dataset.score = data.score ?? "";
      this.dispatchEvent(new CustomEvent("mcp-vet", { detail: data }));
    };

    connectedCallback() {
      addEventListener("message", this.#receive);
      this.attributeChangedCallback();
    }

    disconnectedCallback() {
      removeEventListener("message", this.#receive);
      this.#observer.disconnect();
    }

    attributeChangedCallback() {
      delete this.dataset.verdict;
      delete this.dataset.score;
      this.#link.href = `${site}${this.#query()}`;
      this.#link.textContent = "mcp-vet";
      this.#root.replaceChildren(this.#link);
      this.#observer.disconnect();
      if (this.isConnected) this.#observer.observe(this);
    }

    #query() {
      return `?target=${encodeURIComponent(this.getAttribute("target") ?? "")}`;
    }

    #check() {
      this.#observer.disconnect();
      Object.assign(this.#frame, {
        src: `${site}embed.html${this.#query()}`,
        title: "mcp-vet",
        width: 130,
        height: 20,
      });
      // A frame whose colour scheme differs from its parent's gets an opaque background.
      Object.assign(this.#frame.style, {
        border: "0",
        verticalAlign: "middle",
        colorScheme: "light",
      });
      this.#root.replaceChildren(this.#frame);
    }
  }

  if (!customElements.get("mcp-vet-badge")) customElements.define("mcp-vet-badge", Badge);
})();
