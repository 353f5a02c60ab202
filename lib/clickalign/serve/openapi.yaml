openapi: 3.1.0
info:
  title: clickalign
  version: "1"
  description: Parses search queries, and rewrites them for a search engine.
paths:
  /parse:
    get:
      operationId: parse
      summary: Parse one query
      parameters:
        - &query {name: q, in: query, required: true, schema: {type: string}}
      responses:
        "200":
          description: The parse. A query of over 1,000 characters gets an empty one, with `error` set.
          content: {application/json: {schema: &parse {$ref: "#/components/schemas/Parse"}}}
        default: &refusal
          description: A malformed request (400), one past a limit (413), or a failure of the model (500).
          content:
            application/json: {schema: {type: object, required: [error], properties: {error: {type: string}}}}
            text/plain: {schema: {type: string}}
    post:
      operationId: parseBatch
      summary: Parse up to 1,000 queries, in a body of up to 1 MiB
      requestBody: &batch
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [queries]
              properties: {queries: {type: array, maxItems: 1000, items: {type: string}}}
      responses:
        "200":
          description: One parse for each query, in order.
          content:
            application/json:
              schema: {type: object, required: [results], properties: {results: {type: array, items: *parse}}}
        default: *refusal
  /rewrite:
    parameters:
      - name: format
        in: query
        schema: {type: string, enum: [opensearch, neutral], default: opensearch}
    get:
      operationId: rewrite
      summary: Rewrite one query as a search
      parameters: [*query]
      responses:
        "200":
          description: The search.
          content:
            application/json:
              schema: &search
                anyOf: [{$ref: "#/components/schemas/SearchBody"}, {$ref: "#/components/schemas/Search"}]
        default: *refusal
    post:
      operationId: rewriteBatch
      summary: Rewrite up to 1,000 queries, in a body of up to 1 MiB
      requestBody: *batch
      responses:
        "200":
          description: One search for each query, in order.
          content:
            application/json:
              schema: {type: object, required: [results], properties: {results: {type: array, items: *search}}}
        default: *refusal
  /health:
    get:
      operationId: health
      summary: Which model this worker serves
      responses:
        "200":
          description: The server answers queries.
          content:
            application/json:
              schema:
                type: object
                required: [status, model, since, fault]
                properties:
                  status: {const: ok}
                  model: {type: string, description: "Changes with each publish, rollback and fix."}
                  since: {type: string, format: date-time}
                  fault: {type: [string, "null"], description: Why the folder's newest model is not served.}
components:
  schemas:
    Parse:
      type: object
      required: [query, corrected, explicit, implicit, slots, likely, quantities, error]
      properties:
        query: {type: string}
        corrected: {type: string, description: The query with its spelling mended.}
        explicit: {type: object, additionalProperties: {type: number}, description: Relations that it states.}
        implicit: {type: object, additionalProperties: {type: number}, description: Relations that it asks for.}
        slots: {type: array, items: {$ref: "#/components/schemas/Slot"}}
        likely:
          description: For each relation, the values that the clicked result will probably have, best first.
          type: object
          additionalProperties: &links {type: array, items: {$ref: "#/components/schemas/Link"}}
        quantities: {type: array, items: {$ref: "#/components/schemas/Quantity"}}
        error: &text {type: [string, "null"]}
    Link:
      type: object
      required: [value, entity, score]
      properties: {value: *text, entity: *text, score: &number {type: [number, "null"]}}
    Slot:
      allOf: [{$ref: "#/components/schemas/Link"}]
      required: [slot, start, end, text, alternatives]
      properties:
        slot: {type: string}
        start: &offset {type: integer, description: In Unicode code points of the query as typed.}
        end: *offset
        text: {type: string}
        alternatives: *links
    Quantity:
      type: object
      required: [start, end, relation, min, max, unit]
      properties: {start: *offset, end: *offset, relation: *text, min: *number, max: *number, unit: *text}
    SearchBody:
      description: A body for the _search route of OpenSearch or Elasticsearch.
      type: object
      required: [query]
      properties: {query: {type: object}}
    Search:
      description: The search in no engine's terms.
      type: object
      required: [query, corrected, text, filters, relaxed, boosts]
      properties:
        query: {type: string}
        corrected: {type: string}
        text: {type: string}
        filters: &filters {type: array, items: {$ref: "#/components/schemas/Filter"}}
        relaxed: *filters
        boosts: {type: array, items: {$ref: "#/components/schemas/Boost"}}
    Filter:
      type: object
      properties:
        relation: *text
        values: {type: array, items: {type: string}}
        min: *number
        max: *number
        negated: {type: boolean}
    Boost:
      type: object
      properties:
        signal: {type: string}
        match: {type: string}
        text: {type: string}
        weight: {type: number}
        relation: *text
