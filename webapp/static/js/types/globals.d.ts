// Globals that other scripts define: Django's JavaScript catalog, htmx and Swagger UI.

declare function gettext(msgid: string): string;
declare function ngettext(singular: string, plural: string, count: number): string;
declare function interpolate(format: string, values: (string | number)[]): string;

declare const htmx: {
  trigger(element: Element, eventName: string): void;
  ajax(method: string, url: string, targetSelector: string): Promise<void>;
};

interface HTMLElementEventMap {
  "htmx:beforeSwap": CustomEvent<{ requestConfig: { parameters: Record<string, string> } }>;
}

interface SwaggerRequest {
  headers: Record<string, string>;
}

declare function SwaggerUIBundle(options: {
  url?: string;
  dom_id: string;
  deepLinking: boolean;
  validatorUrl: string | null;
  requestInterceptor(request: SwaggerRequest): SwaggerRequest;
}): unknown;
