// Swagger UI. It sends requests with the session of the logged-in user.

const { schema: schemaUrl, csrf: csrfToken = "" } = /** @type {HTMLElement} */ (document.getElementById("api")).dataset;

SwaggerUIBundle({
  url: schemaUrl,
  dom_id: "#api",
  deepLinking: true,
  validatorUrl: null, // the default validator sends the schema's URL to a third party
  requestInterceptor: (request) => ({ ...request, headers: { ...request.headers, "X-CSRFToken": csrfToken } }),
});
