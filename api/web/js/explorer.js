// Starts the API explorer, which is Swagger UI.

/** Swagger UI puts a link inside each route's button, where a screen reader cannot reach it. @param {{React: {createElement: Function}}} system */
const plainPaths = ({ React }) => ({
  components: { DeepLink: (/** @type {{text: unknown}} */ { text }) => React.createElement('span', null, text) },
});

Reflect.get(window, 'SwaggerUIBundle')({
  dom_id: '#swagger-ui',
  url: '../openapi.json',
  deepLinking: true,
  plugins: [plainPaths],
  // Its colours for code are too faint.
  syntaxHighlight: false,
  // Without a validator, the explorer asks nothing of any other host.
  validatorUrl: null,
});

// Swagger UI gives a parameter's menu no name, and no way to pass it one.
new MutationObserver(() => {
  for (const menu of document.querySelectorAll('[data-param-name] select:not([aria-label])')) {
    menu.ariaLabel = menu.closest('[data-param-name]')?.getAttribute('data-param-name') ?? null;
  }
}).observe(document.body, { childList: true, subtree: true });
